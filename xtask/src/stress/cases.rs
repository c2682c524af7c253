//! The random cases that `stress` runs before the suite.

use clap::ValueEnum;

use crate::game::Game;
use crate::generate::{Numbering, Plant, Shape};
use crate::random::Rng;
use crate::task::{CountRange, EdgeCount, Limits, NodeCount, Template, TestCase};

/// Random cases grow to `2^MAX_NODE_BITS` nodes above the minimum of `--nodes`.
const MAX_NODE_BITS: u64 = 10;

/// Yields small cases first, since they run quickly and need the least shrinking.
pub(super) fn sample_cases(
    limits: &Limits,
    case_count: u64,
    seed: u64,
) -> impl Iterator<Item = TestCase> {
    (0..case_count).map(move |index| {
        let rng = Rng::new(seed).fork_nth(index);
        let bound = 4 << (index * (MAX_NODE_BITS - 1) / case_count);
        // Clamping after sampling would give most cases the maximum of a low `--nodes`.
        let bound = (limits.nodes.max - limits.nodes.min + 1).min(bound);
        let template = sample_template(limits, limits.nodes.min + rng.sample_below(0, bound), rng);
        template.resolve(limits, rng.sample_below(1, 1_000_000))
    })
}

fn sample_template(limits: &Limits, node_count: u64, rng: Rng) -> Template {
    use CountRange::{All, Lowest};
    let has_cycles = limits.allows_cycles && rng.fork("cycles").choose(&[true, true, false]);
    let mut shapes = Shape::value_variants().to_vec();
    shapes.retain(|shape| match limits.game {
        Game::Graph => shape.accepts_edge_count() && shape.has_cycles() == has_cycles,
        Game::Tree => shape.game() == Game::Tree,
    });
    let ordering_rng = rng.fork("arrangement");
    let order = match limits.game {
        Game::Graph => ordering_rng.choose(&[
            "--order sorted ",
            "--order descending ",
            "--order shuffled ",
        ]),
        Game::Tree => "",
    };
    let width = rng
        .fork("width")
        .choose(&["", "", "--width 1", "--width 3"]);

    let mut plants = vec![None, Some(Plant::Zero), Some(Plant::Cancel)];
    if has_cycles {
        plants.push(Some(Plant::Exit));
    } else if limits.game == Game::Tree && limits.counts.max > u32::MAX.into() {
        plants.push(Some(Plant::HighBits));
    }
    let plant = rng.fork("plant").choose(&plants);
    let counts = match plant {
        Some(Plant::HighBits) => All,
        _ => rng
            .fork("counts")
            .choose(&[Lowest(4), Lowest(8), Lowest(100), All]),
    };
    let degrees = [0.5, 1.0, 2.0, 3.0, 6.0, node_count as f64 / 2.0];
    Template {
        name: "random",
        shape: rng.fork("shape").choose(&shapes),
        node_count: NodeCount::Near(node_count),
        edge_count: EdgeCount::PerNode(rng.fork("degree").choose(&degrees)),
        counts,
        plant,
        numbering: ordering_rng.choose(Numbering::value_variants()),
        extra_args: format!("{order}{width}"),
    }
}
