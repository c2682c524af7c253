//! A task's limits on the size of its inputs.

use std::ops::RangeInclusive;

use crate::{Excerpt, Label, Labels};

/// The ranges that a file must keep to. The default allows anything.
///
/// A contest file is checked as it is read, and refused at the first number outside them. Other
/// formats do not declare their sizes, so [`check`](Self::check) those once the edges are counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The number of nodes.
    pub nodes: Option<RangeInclusive<u64>>,
    /// The number of edges.
    pub edges: Option<RangeInclusive<u64>>,
    /// The stones on each node.
    pub counts: Option<RangeInclusive<u64>>,
}

/// What one of the [`Limits`] applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    /// [`Limits::nodes`].
    Nodes,
    /// [`Limits::edges`].
    Edges,
    /// [`Limits::counts`].
    Count,
}

/// A number outside its [`Limits`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LimitViolation(String);

impl Limits {
    /// Checks one number, in O(1).
    ///
    /// # Errors
    /// If it lies outside its range.
    pub fn check(&self, quantity: Quantity, found: u64) -> Result<(), LimitViolation> {
        let (range, unit, scope) = match quantity {
            Quantity::Nodes => (&self.nodes, "node", ""),
            Quantity::Edges => (&self.edges, "edge", ""),
            Quantity::Count => (&self.counts, "stone", " on each node"),
        };
        let Some(allowed) = range.clone().filter(|range| !range.contains(&found)) else {
            return Ok(());
        };
        let (bounds, is_singular) = match allowed.into_inner() {
            (min, u64::MAX) => (format!("at least {min}"), min == 1),
            (min, max) if min == max => (format!("exactly {min}"), min == 1),
            (min, max) => (format!("from {min} to {max}"), false),
        };
        let plural = if is_singular { "" } else { "s" };
        let message = format!("expected {bounds} {unit}{plural}{scope}, found {found}");
        Err(LimitViolation(message))
    }

    /// The index of the first count outside its range. Takes O(1) if there is no range.
    pub(crate) fn find_invalid_count(&self, counts: &[u64]) -> Option<usize> {
        let allowed = self.counts.as_ref()?;
        counts.iter().position(|count| !allowed.contains(count))
    }

    /// Checks the `count` on a node, and names that node in the error.
    pub(crate) fn check_pile(&self, label: Label<'_>, count: u64) -> Result<(), LimitViolation> {
        let add_node = |message| LimitViolation(format!("{message} on {}", Excerpt::from(label)));
        self.check(Quantity::Count, count).map_err(add_node)
    }

    /// Checks the count of every node, given ascending `piles` on some of them. Takes O(nodes), or
    /// O(1) if counts have no range.
    ///
    /// # Errors
    /// At the first node whose count lies outside its range.
    pub fn check_piles(
        &self,
        piles: impl IntoIterator<Item = (u32, u64)>,
        labels: &Labels<'_>,
    ) -> Result<(), LimitViolation> {
        let mut piles = piles.into_iter().peekable();
        for node in (0..labels.len()).take_while(|_| self.counts.is_some()) {
            let pile = piles.next_if(|&(other, _)| other == node);
            self.check_pile(labels.get(node), pile.map_or(0, |(_, count)| count))?;
        }
        Ok(())
    }
}
