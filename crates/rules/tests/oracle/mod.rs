//! A search of the game tree, which knows of neither mex nor XOR.

use std::collections::HashMap;
use std::hash::Hash;

/// Decides whole positions, each with a Nim heap beside it.
pub(crate) struct Oracle<P, F> {
    options: F,
    wins: HashMap<(P, u64), bool>,
}

impl<P: Clone + Hash + Eq, F: Fn(&P) -> Vec<P>> Oracle<P, F> {
    pub(crate) fn new(options: F) -> Self {
        Self {
            options,
            wins: HashMap::new(),
        }
    }

    pub(crate) fn wins(&mut self, position: &P, heap: u64) -> bool {
        let key = (position.clone(), heap);
        if let Some(&wins) = self.wins.get(&key) {
            return wins;
        }
        let wins = (0..heap).any(|smaller| !self.wins(position, smaller))
            || (self.options)(position)
                .iter()
                .any(|next| !self.wins(next, heap));
        self.wins.insert(key, wins);
        wins
    }

    /// The one heap beside which the position loses.
    pub(crate) fn value(&mut self, position: &P) -> u64 {
        (0..u64::MAX)
            .find(|&heap| !self.wins(position, heap))
            .unwrap()
    }
}
