//! The shapes, and the defaults that each one sets.

use std::fmt;

use clap::ValueEnum;

use super::ordering::{Numbering, Order};
use super::real::{RealGame, Rules, Start};
use crate::game::{Game, get_cli_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub(crate) enum Shape {
    /// Graph: 6 edges per node, each to a uniform lower node (at most WIDTH lower, if given)
    Random,
    /// Graph: in-degrees and out-degrees follow power laws
    Skewed,
    /// Graph: each edge leads to the next layer of WIDTH nodes (a tenth of all)
    Layers,
    /// Graph: each edge touches one of the WIDTH (16) lowest or highest nodes
    Hubs,
    /// Graph: random, with each edge written WIDTH (4) times
    Repeated,
    /// Graph: each node points to the next lower one
    Chain,
    /// Graph: one node points to all others
    Fan,
    /// Graph: a chain, and one node that points to all of it
    Broom,
    /// Graph: each node points to the WIDTH (400) next lower ones
    Band,
    /// Graph: each node points to all lower ones, as in a Nim heap
    Complete,
    /// Graph: a third of the nodes each miss one value of a complete graph; slow with --loop
    Gaps,
    /// Graph: the subtraction game with the set --moves
    Subtraction,
    /// Graph: Wythoff's game on a square board
    Wythoff,
    /// Real game: Chomp, from --start ROWSxCOLUMNS
    Chomp,
    /// Real game: Nim, from --start HEAP,HEAP,...
    Nim,
    /// Real game: Cram, from --start ROWSxCOLUMNS
    Cram,
    /// Real game: Node-Kayles on a grid, from --start ROWSxCOLUMNS
    NodeKayles,
    /// Real game: Welter's game, from --start COINSxSQUARES
    Welter,
    /// Real game: Wythoff's game, from --start HEAP,HEAP
    WythoffHeaps,
    /// Real game: Fibonacci Nim, from --start HEAP
    FibonacciNim,
    /// Real game: Mock Turtles, from --start COINS
    MockTurtles,
    /// Real game: undirected vertex Geography on a grid, from --start ROWSxCOLUMNS
    Geography,
    /// Sums: Kayles on rows of up to --nodes pins
    Kayles,
    /// Preset: random, with shuffled lines
    Shuffled,
    /// Preset: random, by ascending source
    Sorted,
    /// Preset: shuffled, with targets within 16 of their source
    Deep,
    /// Preset: shuffled, with 75 edges per node
    Dense,
    /// Preset: shuffled, with 20 nodes per edge
    Sparse,
    /// Preset: shuffled, with random numbering
    Relabelled,
    /// Preset: deep, with random numbering
    DeepRelabelled,
    /// Preset: shuffled, with edges that point to higher numbers
    Upward,
    /// Preset: upward, by ascending source
    UpwardSorted,
    /// Cycles: relabelled, with one edge in 100 reversed
    Cyclic,
    /// Cycles: relabelled, with half of the edges reversed
    Digraph,
    /// Cycles: relabelled, with a few two-node cycles
    BackEdges,
    /// Cycles: one long cycle, with one edge to a sink
    Ring,
    /// Cycles: a chain of cycles of WIDTH (4) nodes
    Rings,
    /// Tree: each parent is a uniform lower node (at most WIDTH lower, if given)
    Tree,
    /// Tree: a single path
    Path,
    /// Tree: all other nodes are children of the root
    Star,
    /// Tree: a path with WIDTH (2) leaves on each node
    Caterpillar,
    /// Tree: filled level by level, with WIDTH (2) children per node
    Balanced,
    /// Preset: tree, with random numbering
    TreeRelabelled,
}

impl Shape {
    pub(crate) fn game(self) -> Game {
        use Shape::*;
        match self {
            Tree | Path | Star | Caterpillar | Balanced | TreeRelabelled => Game::Tree,
            _ => Game::Graph,
        }
    }

    pub(crate) fn has_cycles(self) -> bool {
        use Shape::*;
        matches!(self, Cyclic | Digraph | BackEdges | Ring | Rings)
    }

    /// Returns true if the shape accepts both `--nodes` and `--edges`.
    pub(crate) fn accepts_edge_count(self) -> bool {
        self.game() == Game::Graph && self != Self::Kayles && self.real_game().is_none()
    }

    pub(super) fn real_game(self) -> Option<RealGame> {
        let game = |create_rules, get_start| RealGame {
            create_rules,
            get_start,
        };
        Some(match self {
            Self::Chomp => game(Rules::chomp, Start::balanced::<2>),
            Self::Nim => game(Rules::nim, Start::balanced::<3>),
            Self::Cram => game(Rules::cram, Start::balanced::<2>),
            Self::NodeKayles => game(Rules::node_kayles, |step| Start(vec![3, step])),
            Self::Welter => game(Rules::welter, |step| Start(vec![5, 4 + step])),
            Self::WythoffHeaps => game(Rules::wythoff, Start::balanced::<2>),
            Self::FibonacciNim => game(Rules::fibonacci_nim, Start::balanced::<1>),
            Self::MockTurtles => game(Rules::mock_turtles, Start::balanced::<1>),
            Self::Geography => game(Rules::geography, Start::balanced::<2>),
            _ => return None,
        })
    }

    /// The default number of edges per node, or `None` if the node count determines the edges.
    pub(super) fn default_degree(self) -> Option<f64> {
        use Shape::*;
        match self {
            Random | Skewed | Layers | Hubs | Repeated | Shuffled | Sorted | Deep | Relabelled
            | DeepRelabelled | Upward | UpwardSorted | Cyclic | Digraph | BackEdges => Some(6.0),
            Dense => Some(75.0),
            Sparse => Some(0.05),
            _ => None,
        }
    }

    pub(super) fn default_ordering(self) -> (Order, Numbering) {
        use Shape::*;
        match self {
            Shuffled | Deep | Dense | Sparse => (Order::Shuffled, Numbering::Natural),
            Relabelled | DeepRelabelled | Cyclic | Digraph | BackEdges | TreeRelabelled => {
                (Order::Shuffled, Numbering::Random)
            }
            Upward => (Order::Shuffled, Numbering::Reversed),
            UpwardSorted => (Order::Descending, Numbering::Reversed),
            _ => (Order::Sorted, Numbering::Natural),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&get_cli_name(*self))
    }
}
