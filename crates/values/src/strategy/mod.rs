//! Best play for a lone stone: who wins from each node, in how many moves, and by which.

pub(crate) mod heights;
mod retrograde;
pub(crate) mod scores;

use std::iter;

use fixedbitset::FixedBitSet;
use grundy_csr::EdgeSource;
use grundy_csr::feed::with_erased_source;
use grundy_csr::storage::StoredEdges;

use self::scores::{Score, ScoreTable};
use crate::drivers::{ErasedSource, Folded, Plan};
use crate::fold::ResultTable;
use crate::memory::CYCLIC_BYTES_PER_NODE;
use crate::{Error, Method, Outcome};

/// How the game ends. By default, whoever cannot move loses, and a cycle is an error.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// Whoever cannot move wins.
    pub misere: bool,
    /// Exceptions: nodes without moves, each with the outcome for the player to move there.
    pub ends: Vec<(u32, Outcome)>,
    /// Endless play is a draw.
    pub allow_cycles: bool,
}

/// What the player to move should know about one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Advice {
    /// How the game ends for that player.
    pub outcome: Outcome,
    /// The *remoteness*: how many moves remain if the winner hurries and the loser delays. A draw has
    /// none.
    pub moves: Option<u32>,
    /// The best move, and of equally good ones the lowest, unless the node has no moves.
    pub next: Option<u32>,
}

/// The [`Advice`] for every node of a graph, at 8 bytes a node.
#[derive(Debug)]
pub struct Strategy {
    scores: ScoreTable,
    method: Option<Method>,
    edge_count: u64,
}

/// Finds best play from every node, in O(nodes + edges) and in parallel.
///
/// ```
#[doc = include_str!("../../examples/strategy.rs")]
/// ```
///
/// # Errors
/// If the source fails, if the graph has a cycle that `play` does not allow, if an end has moves, or
/// if `method` does not fit the graph.
pub fn strategy<S: EdgeSource>(
    mut source: S,
    play: &Play,
    method: Method,
) -> Result<Strategy, Error<S::Error>> {
    let swept = with_erased_source(&mut source, |source| sweep_source(source, play, method));
    let strategy = match swept.map_err(Error::Source)? {
        Some(strategy) => strategy,
        None => {
            let edges = source.store().map_err(Error::Source)?;
            solve_stored(edges, play, method).map_err(Error::widen)?
        }
    };
    // Best play never visits a node twice.
    if strategy.len() > Score::MAX_MOVES && strategy.scores.has_overflowed() {
        return Err(Error::TooLong);
    }
    Ok(strategy)
}

fn sweep_source(source: &mut ErasedSource<'_>, play: &Play, method: Method) -> Option<Strategy> {
    // Only stored rows show whether an end has moves.
    if !play.ends.is_empty() {
        return None;
    }
    let create_table = |node_count| play.create_table(node_count);
    let (table, stats) = play
        .create_plan(method, &create_table)
        .sweep_source(source)?;
    Some(Strategy {
        scores: table.renumber(&source.renumbering()),
        method: Some(Method::Sweep),
        edge_count: stats.edge_count,
    })
}

fn solve_stored(mut edges: StoredEdges, play: &Play, method: Method) -> Result<Strategy, Error> {
    if !play.ends.is_empty() {
        let rows = edges.into_rows();
        let mut ends = play.ends.iter().map(|&(node, _)| node);
        if let Some(node) = ends.find(|&node| node >= rows.node_count() || !rows.is_sink(node)) {
            return Err(Error::InvalidEnd(node));
        }
        edges = rows.into();
    }
    let edge_count = edges.storage.stats().edge_count;
    let create_table = |node_count| play.create_table(node_count);
    let (scores, method) = match play.create_plan(method, &create_table).fold_stored(edges)? {
        Folded::Acyclic {
            table,
            edges,
            algorithm,
        } => (table.renumber(&edges.renumbering), algorithm.method()),
        Folded::Cyclic { mut rows, levels } => {
            drop(levels);
            if !play.allow_cycles {
                return Err(Error::from_cyclic_graph(&rows));
            }
            rows.reserve_working_memory(CYCLIC_BYTES_PER_NODE);
            let table = create_table(rows.node_count());
            retrograde::solve(&rows, table.view(), rows.nodes_per_task());
            (table, None)
        }
    };
    Ok(Strategy {
        scores,
        method,
        edge_count,
    })
}

impl Play {
    fn create_table(&self, node_count: u32) -> ScoreTable {
        let sink_outcome = if self.misere {
            Outcome::Win
        } else {
            Outcome::Lose
        };
        let table = ScoreTable::new(node_count, sink_outcome);
        for &(node, outcome) in &self.ends {
            table.view().set_score(node, Score::for_sink(outcome));
        }
        table
    }

    fn create_plan<'p>(
        &self,
        method: Method,
        create_table: &'p dyn Fn(u32) -> ScoreTable,
    ) -> Plan<'p, ScoreTable> {
        Plan {
            needs_node_order: true,
            may_skip_levels: self.allow_cycles,
            ..Plan::new(method, create_table)
        }
    }
}

impl Strategy {
    /// The greatest remoteness that a strategy can hold: 2<sup>31</sup> - 2.
    pub const MAX_MOVES: u32 = Score::MAX_MOVES;

    /// The number of nodes.
    pub fn len(&self) -> u32 {
        self.scores.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The advice for a node, in O(1).
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn get(&self, node: u32) -> Advice {
        let view = self.scores.view();
        Advice {
            outcome: view.get_score(node).outcome(),
            moves: view.get_score(node).remoteness(),
            next: view.get_best_move(node),
        }
    }

    /// The nodes of best play from `start` on, up to its end or until the next would be a repetition.
    /// Takes a bit a node, and O(1) a move.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn line_from(&self, start: u32) -> impl Iterator<Item = u32> {
        let mut seen = FixedBitSet::with_capacity(self.len() as usize);
        iter::successors(Some(start), |&node| self.get(node).next)
            .take_while(move |&node| !seen.put(node as usize))
    }

    /// The method that was used, or `None` for retrograde analysis, which allows for cycles.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// The number of edges, repeated ones included.
    pub fn edge_count(&self) -> u64 {
        self.edge_count
    }
}
