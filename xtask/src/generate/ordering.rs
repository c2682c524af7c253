//! The order of a file's lines, the numbering of its nodes, and the orientation of a tree's edges.

use std::ops::Range;

use clap::ValueEnum;

use crate::random::{Permutation, Rng};

/// A nearly sorted file shuffles the lines whose index is a multiple of this.
const NEARLY_SORTED_STRIDE: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Order {
    /// By ascending source, before any renumbering
    Sorted,
    /// Sorted, except that one line in 1,000 is shuffled
    NearlySorted,
    /// Sorted, except that the middle line comes last
    LastAstray,
    /// By descending source
    Descending,
    /// In random order
    Shuffled,
    /// Real games: breadth-first, which gives sorted lines
    Queue,
    /// Real games: the state that was discovered last is expanded next
    Stack,
    /// Real games: depth-first, so that the edges of different sources interleave
    Recursion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Numbering {
    /// Edges point to lower numbers, and parents precede their children
    Natural,
    /// Edges point to higher numbers, and children precede their parents
    Reversed,
    /// A random permutation
    Random,
}

/// The orientation of a tree's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Pointing {
    /// From parent to child
    Down,
    /// From child to parent
    Up,
    /// Either way, at random
    Mixed,
}

/// A permutation of the indices in `range`. Lower indices map to themselves.
#[derive(Clone, Debug)]
pub(super) struct Bijection {
    range: Range<u64>,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Identity,
    Reverse,
    /// Maps each index to the next, and the last to the first.
    Rotate,
    Shuffle(Permutation),
    /// Shuffles only the multiples of [`NEARLY_SORTED_STRIDE`].
    ShuffleStrided(Permutation),
}

impl Bijection {
    pub(super) fn for_lines(order: Order, len: u64, rng: Rng) -> Self {
        let (start, kind) = match order {
            Order::Sorted | Order::Queue | Order::Stack | Order::Recursion => (0, Kind::Identity),
            Order::LastAstray => (len / 2, Kind::Rotate),
            Order::NearlySorted => {
                let permutation = Permutation::new(len.div_ceil(NEARLY_SORTED_STRIDE), rng);
                (0, Kind::ShuffleStrided(permutation))
            }
            Order::Descending => (0, Kind::Reverse),
            Order::Shuffled => (0, Kind::Shuffle(Permutation::new(len, rng))),
        };
        Self {
            range: start..len,
            kind,
        }
    }

    pub(super) fn for_nodes(numbering: Numbering, range: Range<u64>, rng: Rng) -> Self {
        let kind = match numbering {
            Numbering::Natural => Kind::Identity,
            Numbering::Reversed => Kind::Reverse,
            Numbering::Random => Kind::Shuffle(Permutation::new(range.end - range.start, rng)),
        };
        Self { range, kind }
    }

    /// Replaces each index with its image.
    #[inline]
    pub(super) fn apply(&self, indices: &mut [u64]) {
        self.map_indices(indices, Permutation::apply, 1);
    }

    pub(super) fn list_images(&self, indices: Range<u64>) -> Vec<u64> {
        let mut indices: Vec<_> = indices.collect();
        self.apply(&mut indices);
        indices
    }

    pub(super) fn list_preimages(&self, images: Range<u64>) -> Vec<u64> {
        let mut images: Vec<_> = images.collect();
        let rotation = (self.range.end - self.range.start).saturating_sub(1);
        self.map_indices(&mut images, Permutation::invert, rotation);
        images
    }

    #[inline]
    fn map_indices(
        &self,
        indices: &mut [u64],
        permute: impl Fn(&Permutation, u64) -> u64,
        rotation: u64,
    ) {
        const STRIDE: u64 = NEARLY_SORTED_STRIDE;
        let Range { start, end } = self.range;
        let indices = indices.iter_mut().filter(|index| **index >= start);
        match &self.kind {
            Kind::Identity => {}
            Kind::Reverse => indices.for_each(|index| *index = start + end - 1 - *index),
            Kind::Rotate => indices
                .for_each(|index| *index = start + (*index - start + rotation) % (end - start)),
            Kind::Shuffle(permutation) => {
                indices.for_each(|index| *index = start + permute(permutation, *index - start));
            }
            Kind::ShuffleStrided(permutation) => indices
                .filter(|index| index.is_multiple_of(STRIDE))
                .for_each(|index| *index = permute(permutation, *index / STRIDE) * STRIDE),
        }
    }
}
