//! The swaps that leave a nim-sum of zero.

mod histogram;
mod join;
mod key_map;
mod keys;

use std::iter;

use grundy_runtime::memory::reserve;

use crate::{Parities, Position};
use keys::with_sides;

/// An exchange of the counts on two different nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Swap {
    /// The node with the lower number.
    pub low: u32,
    /// The node with the higher number.
    pub high: u32,
}

impl<T: AsRef<Parities>> Position<T> {
    /// How many swaps leave the **second** player a win. Takes expected linear time, and up to
    /// twice as much memory again as the counts.
    pub fn count_winning_swaps(&self) -> u64 {
        with_sides(&self.counts, &self.parities().live, self.nim_sum, |sides| {
            let across_count =
                histogram::count_pairs(sides).unwrap_or_else(|| join::count_pairs(sides));
            if self.nim_sum != 0 {
                return across_count;
            }
            let side_lens = sides.map(|side| u64::from(side.members.len()));
            across_count
                + side_lens
                    .map(|len| len * len.saturating_sub(1) / 2)
                    .iter()
                    .sum::<u64>()
        })
    }

    /// The swaps that leave the **second** player a win, each once, in an order that depends on
    /// the position alone.
    ///
    /// They are produced on demand: any number of them take expected time linear in that number
    /// and the nodes, and 4 bytes a node more than counting them does.
    pub fn winning_swaps(&self) -> impl Iterator<Item = Swap> + Send {
        // A swap within one side leaves the nim-sum as it is.
        let within = (self.nim_sum == 0).then(|| iter_swaps_within_sides(self.parities()));
        let (counts, live, nim_sum) = (&self.counts, &self.parities().live, self.nim_sum);
        let across = iter::once_with(move || with_sides(counts, live, nim_sum, join::iter_pairs));
        let across = across.flatten().map(|(live, idle)| Swap {
            low: live.min(idle),
            high: live.max(idle),
        });
        within.into_iter().flatten().chain(across)
    }
}

/// Every pair of two live or two idle nodes, by ascending `high`.
fn iter_swaps_within_sides(parities: &Parities) -> impl Iterator<Item = Swap> + Send {
    // The nodes of each side below `high`, of which `paired_count` have been paired with it.
    let mut sides = [Vec::new(), Vec::new()];
    let (mut high, mut paired_count) = (0, 0);
    iter::from_fn(move || {
        while high < parities.node_count() {
            let side = &mut sides[usize::from(parities.is_live(high))];
            if let Some(&low) = side.get(paired_count) {
                paired_count += 1;
                return Some(Swap { low, high });
            }
            reserve(side, 1);
            side.push(high);
            (high, paired_count) = (high + 1, 0);
        }
        None
    })
}
