//! The file formats, and how each one writes a node.

use clap::ValueEnum;

use super::decimal::push_number;
use crate::random::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// A contest file; see --sections
    Contest,
    /// An edge list of node numbers, with a header
    Edges,
    /// An edge list of random 64-bit numbers, with a header
    SparseEdges,
    /// A CSV edge list of names, with a header
    NamedEdges,
    /// An edge list of a real game's state codes, without a header
    Codes,
    /// Like `codes`, with names: `s`, then the code in at least eleven hexadecimal digits
    Names,
    /// An adjacency list of node numbers
    Adjacency,
    /// An adjacency list of state codes
    AdjacencyCodes,
    /// An adjacency list of names
    AdjacencyNames,
    /// Matrix Market
    Mtx,
    /// One move per line: a node, then the parts that the move leaves
    Sums,
}

impl Format {
    /// The value of `grundy --format` that reads this format.
    pub(super) fn grundy_name(self) -> &'static str {
        use Format::*;
        match self {
            Contest => "contest",
            Edges | SparseEdges | NamedEdges | Codes | Names => "edges",
            Adjacency | AdjacencyCodes | AdjacencyNames => "adjacency",
            Mtx => "mtx",
            Sums => "sums",
        }
    }

    /// An edge list omits isolated nodes.
    pub(super) fn is_edge_list(self) -> bool {
        self.grundy_name() == "edges"
    }

    pub(super) fn has_names(self) -> bool {
        matches!(self, Self::NamedEdges | Self::Names | Self::AdjacencyNames)
    }
}

/// Formats the nodes and line endings of one file.
pub(super) struct Formatter {
    pub(super) format: Format,
    pub(super) crlf: bool,
    /// The state code of each node of a real game. In other shapes, a node's code is its number.
    pub(super) codes: Vec<u64>,
}

impl Formatter {
    /// Returns the number that identifies `node` in the file, alone or as part of a name.
    #[inline(always)]
    pub(super) fn get_number(&self, node: u64) -> u64 {
        match self.format {
            Format::SparseEdges => Rng::new(0).sample_u64(node + 1),
            Format::Codes | Format::Names | Format::AdjacencyCodes | Format::AdjacencyNames => {
                self.codes.get(node as usize).copied().unwrap_or(node + 1)
            }
            _ => node + 1,
        }
    }

    #[inline(always)]
    pub(super) fn push_node(&self, text: &mut Vec<u8>, node: u64) {
        let number = self.get_number(node);
        match self.format {
            Format::Names | Format::AdjacencyNames => push_hex_name(text, number),
            Format::NamedEdges => {
                text.extend_from_slice(b"pos_");
                push_number(text, number);
            }
            _ => push_number(text, number),
        }
    }

    pub(super) fn format_node(&self, node: u64) -> String {
        let mut text = Vec::new();
        self.push_node(&mut text, node);
        String::from_utf8(text).expect("names are ASCII")
    }

    #[inline(always)]
    pub(super) fn push_newline(&self, text: &mut Vec<u8>) {
        if self.crlf {
            text.push(b'\r');
        }
        text.push(b'\n');
    }
}

fn push_hex_name(text: &mut Vec<u8>, code: u64) {
    /// Gives all states of Chomp on eleven rows names of equal length.
    const MIN_DIGITS: u32 = 11;
    let digit_count = code.bit_width().div_ceil(4).max(MIN_DIGITS);
    let get_digit = |index: u32| b"0123456789abcdef"[(code >> (4 * index)) as usize % 16];
    text.push(b's');
    text.extend((0..digit_count).rev().map(get_digit));
}
