//! The cases of a test suite. Together they reach both bounds of every limit.
//!
//! The cases of every task come first, smallest first. Cases that only some tasks have follow them,
//! so that they renumber no file.

use super::case::CountRange::{All, Highest, Lowest};
use super::case::EdgeCount::{Max, PerNode};
use super::case::NodeCount::{self, Densest, Near};
use super::case::{Template, TestCase};
use super::limits::Limits;
use crate::game::Game;
use crate::generate::Shape::*;
use crate::generate::{Numbering, Plant};
use crate::sections::Section;

const MIN: NodeCount = Near(0);
const MAX: NodeCount = Near(u64::MAX);
const ZERO: Option<Plant> = Some(Plant::Zero);
const CANCEL: Option<Plant> = Some(Plant::Cancel);
const EXIT: Option<Plant> = Some(Plant::Exit);

pub(crate) fn list_suite(limits: &Limits, seed: u64) -> Vec<TestCase> {
    let templates = match limits.game {
        Game::Graph => list_graph_templates(limits),
        Game::Tree => list_tree_templates(limits),
    };
    // Some templates differ only in their counts, so without counts they need different seeds.
    let seed_step = u64::from(!limits.sections.contains(Section::Counts));
    let resolve = |(index, template): (u64, Template)| {
        template.resolve(limits, seed.wrapping_add(index * seed_step))
    };
    (0..).zip(templates).map(resolve).collect()
}

/// Several large cases have a nim-sum of zero. If the task asks who wins, only those expose a wrong
/// value, since a wrong nim-sum is almost never zero.
#[rustfmt::skip]
fn list_graph_templates(limits: &Limits) -> Vec<Template> {
    let shuffled = "--order shuffled";
    let mut rows = vec![
        ("fewest-nodes",   Random,      MIN,           PerNode(0.0),   All,        None,   ""),
        ("fewest-edges",   Random,      Near(10),      PerNode(0.0),   All,        None,   ""),
        ("fewest-stones",  Random,      Near(10),      PerNode(2.0),   Lowest(1),  None,   shuffled),
        ("most-stones",    Random,      Near(10),      PerNode(2.0),   Highest(1), None,   shuffled),
        ("small-zero",     Random,      Near(10),      PerNode(2.0),   Lowest(4),  ZERO,   shuffled),
        ("small-cancel",   Random,      Near(10),      PerNode(2.0),   Lowest(4),  CANCEL, shuffled),
        ("large-counts",   Random,      Near(100),     PerNode(6.0),   Highest(2), CANCEL, shuffled),
        ("repeated-edges", Repeated,    Near(1000),    PerNode(20.0),  All,        CANCEL, shuffled),
        ("subtraction",    Subtraction, Near(1000),    PerNode(3.0),   All,        CANCEL, "--moves 1,6,9 --order descending"),
        ("wythoff",        Wythoff,     Near(1600),    PerNode(52.0),  All,        CANCEL, shuffled),
        ("wide-values",    Band,        Near(700),     PerNode(236.0), All,        ZERO,   "--width 300"),
        ("nearly-sorted",  Random,      Near(20_000),  PerNode(6.0),   All,        CANCEL, "--order nearly-sorted"),
        ("layers",         Layers,      Near(50_000),  PerNode(2.0),   All,        ZERO,   shuffled),
        ("skewed",         Skewed,      Near(20_000),  PerNode(6.0),   All,        ZERO,   shuffled),
        ("hubs",           Hubs,        Near(100_000), PerNode(2.0),   All,        CANCEL, shuffled),
        ("complete",       Complete,    Densest,       Max,            All,        CANCEL, shuffled),
        ("sparsest",       Random,      MAX,           PerNode(0.0),   All,        None,   shuffled),
        // Many sources and one huge degree: clearing a whole mex table per node takes quadratic time.
        ("broom",          Broom,       MAX,           Max,            All,        ZERO,   shuffled),
        ("longest-chain",  Chain,       MAX,           PerNode(1.0),   All,        ZERO,   "--order descending"),
        ("largest",        Random,      MAX,           Max,            All,        CANCEL, shuffled),
    ];
    if limits.allows_cycles {
        rows.extend([
            ("self-loops",     Rings,     Near(10),     PerNode(2.0),  Lowest(4), EXIT,   "--width 1 --order shuffled"),
            ("odd-cycles",     Rings,     Near(31),     PerNode(1.34), Lowest(4), EXIT,   "--width 3 --order shuffled"),
            ("draw",           Digraph,   Near(100),    PerNode(3.0),  Lowest(4), None,   ""),
            ("digraph",        Digraph,   Near(1000),   PerNode(2.5),  All,       EXIT,   ""),
            ("even-cycles",    Rings,     Near(10_001), PerNode(1.25), All,       ZERO,   shuffled),
            ("longest-cycle",  Ring,      MAX,          PerNode(1.01), All,       CANCEL, shuffled),
            ("largest-cyclic", BackEdges, MAX,          Max,           All,       CANCEL, ""),
        ]);
    }
    let rows = rows.into_iter();
    rows.map(|(name, shape, node_count, edge_count, counts, plant, args)| Template {
        name, shape, node_count, edge_count, counts, plant, numbering: Numbering::Natural, extra_args: args.into(),
    })
    .collect()
}

#[rustfmt::skip]
fn list_tree_templates(limits: &Limits) -> Vec<Template> {
    use Numbering::{Natural, Random, Reversed};
    let top_fifth = Highest((limits.counts.max - limits.counts.min) / 5 + 2);
    let mut rows = vec![
        ("fewest-nodes",   Path,        MIN,          All,          None,   Natural,  ""),
        ("fewest-stones",  Path,        MIN,          Lowest(1),    None,   Natural,  ""),
        ("small-zero",     Tree,        Near(9),      Lowest(7),    ZERO,   Natural,  ""),
        ("small-cancel",   Tree,        Near(9),      Lowest(7),    CANCEL, Natural,  ""),
        ("children-first", Caterpillar, Near(30),     Lowest(7),    CANCEL, Reversed, ""),
        ("relabelled",     Tree,        Near(1000),   Lowest(100),  CANCEL, Random,   ""),
        ("binary",         Balanced,    Near(65_535), Lowest(1000), CANCEL, Natural,  ""),
        ("ternary",        Balanced,    Near(88_573), All,          ZERO,   Natural,  "--width 3"),
        ("longest-path",   Path,        MAX,          Lowest(1000), CANCEL, Reversed, ""),
        ("deep",           Tree,        MAX,          All,          ZERO,   Random,   "--width 8"),
        ("few-counts",     Tree,        MAX,          Lowest(3),    CANCEL, Random,   ""),
        ("large-counts",   Tree,        MAX,          top_fifth,    CANCEL, Natural,  ""),
        ("most-stones",    Path,        MAX,          Highest(1),   None,   Natural,  ""),
        // With 92,684 nodes or more, the answer exceeds 32 bits.
        ("most-swaps",     Star,        MAX,          All,          ZERO,   Natural,  ""),
        ("largest",        Tree,        MAX,          All,          CANCEL, Random,   ""),
    ];
    if limits.counts.max > u32::MAX.into() {
        rows.push(("high-bits", Tree, Near(30), All, Some(Plant::HighBits), Natural, ""));
    }
    let rows = rows.into_iter();
    rows.map(|(name, shape, node_count, counts, plant, numbering, args)| Template {
        name, shape, node_count, edge_count: Max, counts, plant, numbering, extra_args: args.into(),
    })
    .collect()
}
