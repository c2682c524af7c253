//! Kayles: a move removes one pin or two adjacent pins, and may split a row in two.

use crate::position::SumMove;

/// Node `n` is a row of `n + 1` pins. Up to symmetry, a row has as many moves as pins.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kayles {
    pub(super) node_count: u64,
}

impl Kayles {
    pub(super) fn move_count(self) -> u64 {
        self.node_count * (self.node_count + 1) / 2
    }

    /// The moves are indexed by ascending row length.
    pub(super) fn get_move(self, index: u64) -> SumMove {
        let pin_count = (8 * index + 1).isqrt().div_ceil(2);
        let rank = index - pin_count * (pin_count - 1) / 2;
        let (removed, left) = (1 + rank % 2, rank / 2);
        let get_node = |pin_count: u64| (pin_count as u32).checked_sub(1);
        SumMove {
            node: pin_count as u32 - 1,
            parts: [get_node(left), get_node(pin_count - removed - left)],
        }
    }
}
