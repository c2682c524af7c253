//! Turns a test case template into arguments for `gen` that satisfy a task's limits.

use anyhow::{Result, ensure};

use super::limits::{Limits, count_pairs};
use crate::bisect::find_first;
use crate::game::{Game, Toward, get_cli_name};
use crate::generate::{Input, Numbering, Plant, Shape};
use crate::interval::Interval;
use crate::random::Rng;
use crate::sections::{Section, Sections};

/// Whether a position can be planted may depend on the seed: on the parity of the number of live
/// nodes in a tree, or on where the cycles of a graph are.
const MAX_SEEDS: u64 = 20;

/// A test case at whatever size the limits allow.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    pub(crate) node_count: NodeCount,
    pub(crate) edge_count: EdgeCount,
    pub(crate) counts: CountRange,
    pub(crate) plant: Option<Plant>,
    /// Used unless the limits fix the numbering.
    pub(crate) numbering: Numbering,
    /// Further arguments to `gen`.
    pub(crate) extra_args: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum NodeCount {
    /// Clamped to the limits.
    Near(u64),
    /// The minimum for a simple graph with the maximum edge count.
    Densest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum EdgeCount {
    /// Multiplies the node count less one, so that 1.0 gives a chain.
    PerNode(f64),
    Max,
}

/// A subrange of `--counts`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CountRange {
    All,
    /// This many of the lowest values.
    Lowest(u64),
    /// This many of the highest values.
    Highest(u64),
}

/// A template with its size resolved.
#[derive(Clone, Debug)]
pub(crate) struct TestCase {
    pub(crate) name: &'static str,
    /// Explains why a random graph replaces the template's shape, if it does.
    fallback_note: Option<String>,
    /// The arguments to `gen`, without `--plant` and `--seed`.
    args: String,
    plant: Option<Plant>,
    seed: u64,
    seed_count: u64,
}

pub(crate) struct GeneratedCase {
    pub(crate) input: Input,
    /// The command line that writes `input`.
    pub(crate) command: String,
    /// True if the template's position could not be planted within the limits.
    pub(crate) is_unplanted: bool,
}

impl Template {
    pub(crate) fn resolve(&self, limits: &Limits, seed: u64) -> TestCase {
        let counts = self.counts.resolve(limits.counts);
        let common_args = self.format_common_args(limits, counts);
        let args = format!("{} {common_args} {}", self.shape, self.extra_args);
        let may_retry = limits.game == Game::Tree || self.shape.has_cycles() && counts.min == 0;
        let mut case = TestCase {
            name: self.name,
            fallback_note: None,
            args: args.trim_end().into(),
            plant: self
                .plant
                .filter(|_| limits.sections.contains(Section::Counts)),
            seed,
            seed_count: if may_retry && counts.min < counts.max {
                MAX_SEEDS
            } else {
                1
            },
        };
        // Only graphs can fail, and `shuffled` supports every size within the limits.
        if let Err(error) = self.check_args(&args, limits) {
            case.name = "random";
            // The replacement is acyclic, so it has no exit.
            case.plant.take_if(|plant| *plant == Plant::Exit);
            case.args = format!("shuffled {common_args}");
            case.fallback_note = Some(format!(
                "a random graph replaces the case `{}`: {error:#}",
                self.name
            ));
        }
        case
    }

    fn check_args(&self, args: &str, limits: &Limits) -> Result<()> {
        let input = Input::from_args(args)?;
        if limits.constraints.simple && self.shape.has_cycles() {
            let has_self_loop = input.iter_edges().any(|[source, target]| source == target);
            ensure!(
                !has_self_loop,
                "it has a self-loop, which --simple excludes"
            );
        }
        Ok(())
    }

    fn format_common_args(&self, limits: &Limits, counts: Interval) -> String {
        let node_count = match self.node_count {
            NodeCount::Near(node_count) => limits.nodes.clamp(node_count),
            NodeCount::Densest => find_first(limits.nodes.min..limits.nodes.max, |n| {
                count_pairs(n) >= limits.edges.max
            }),
        };
        let edge_count = limits
            .get_edge_range(node_count)
            .clamp(match self.edge_count {
                EdgeCount::PerNode(degree) => ((node_count - 1) as f64 * degree) as u64,
                EdgeCount::Max => u64::MAX,
            });
        let numbering = get_cli_name(limits.numbering.unwrap_or(self.numbering));
        let mut args = format!("--nodes {node_count}");
        if limits.game == Game::Graph {
            args += &format!(" --edges {edge_count}{}", limits.constraints);
        }
        args += &format!(" --counts {counts} --numbering {numbering}");
        if limits.toward == Toward::Root {
            args += " --toward root";
        }
        if limits.sections != Sections::default_for(limits.game) {
            args += &format!(" --sections {}", limits.sections);
        }
        if let Some(pointing) = limits.pointing {
            args += &format!(" --order shuffled --pointing {}", get_cli_name(pointing));
        }
        args
    }
}

impl CountRange {
    fn resolve(self, Interval { min, max }: Interval) -> Interval {
        match self {
            Self::All => Interval::new(min, max),
            Self::Lowest(len) => Interval::new(min, min + (len - 1).min(max - min)),
            Self::Highest(len) => Interval::new(max - (len - 1).min(max - min), max),
        }
    }
}

impl TestCase {
    /// Retries with derived seeds if planting fails, and finally keeps the random counts.
    pub(crate) fn generate(&self) -> Result<GeneratedCase> {
        let mut seed = self.seed;
        for attempt in 1..=self.seed_count {
            if let Ok(case) = self.generate_with(self.plant, seed) {
                return Ok(case);
            }
            seed = Rng::new(self.seed).sample_below(attempt, 1_000_000);
        }
        self.generate_with(None, self.seed)
    }

    fn generate_with(&self, plant: Option<Plant>, seed: u64) -> Result<GeneratedCase> {
        let mut args = format!("{} --seed {seed}", self.args);
        if let Some(plant) = plant {
            args += &format!(" --plant {}", get_cli_name(plant));
        }
        Ok(GeneratedCase {
            input: Input::from_args(&args)?,
            command: format!("cargo xtask gen {args}"),
            is_unplanted: plant != self.plant,
        })
    }
}

/// Reports the suite's cases that differ from their templates because of the limits.
pub(crate) fn print_notes(cases: &[TestCase], unplanted_names: &[&str]) {
    for note in cases.iter().filter_map(|case| case.fallback_note.as_ref()) {
        eprintln!("note: {note}");
    }
    if !unplanted_names.is_empty() {
        eprintln!(
            "note: these cases have random counts, since their position could not be planted \
             within the limits: {}",
            unplanted_names.join(", ")
        );
    }
}
