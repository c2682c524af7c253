//! From edges to a [`Solution`]. Only the entry points are generic, so the drivers are compiled once.

use grundy_csr::feed::with_erased_source;
use grundy_csr::storage::StoredEdges;
use grundy_csr::{Csr, EdgeSource};

use crate::drivers::{Algorithm, ErasedSource, Folded, Method, Plan, SweepStats};
use crate::solution::RetainedEdges;
use crate::value_table::ValueTable;
use crate::{Error, Solution, Values, cyclic};

/// Computes the value of every node, in O(nodes + edges) and in parallel.
///
/// # Errors
/// If the source fails, if the graph has a cycle, or if `method` does not fit it.
pub fn solve<S: EdgeSource>(source: S, method: Method) -> Result<Solution<S>, Error<S::Error>> {
    solve_source(source, method, false)
}

/// Like [`solve`], and at the same cost for an acyclic graph, but endless play is a draw.
///
/// The nodes on or between cycles take a round for each finite value, of expected O(nodes + edges)
/// at worst, and room for a second copy of their edges. A round reads only what it needs, so all
/// rounds together usually take near-linear time.
///
/// # Errors
/// If the source fails, or if `method` is [`Method::Sweep`] and does not fit the graph.
pub fn solve_with_cycles<S: EdgeSource>(
    source: S,
    method: Method,
) -> Result<Solution<S>, Error<S::Error>> {
    solve_source(source, method, true)
}

/// The solution of a stored graph, which cannot fail since cycles are allowed.
///
/// ```
#[doc = include_str!("../examples/cycles.rs")]
/// ```
pub type CyclicSolution<'a> = Solution<Csr<'a>>;

impl<'a> CyclicSolution<'a> {
    /// Solves a graph as [`solve_with_cycles`] does.
    pub fn new(graph: Csr<'a>) -> Self {
        let solution = solve_with_cycles(graph, Method::Auto);
        solution.unwrap_or_else(|error| unreachable!("solving a stored graph failed: {error}"))
    }
}

fn solve_source<S: EdgeSource>(
    mut source: S,
    method: Method,
    allow_cycles: bool,
) -> Result<Solution<S>, Error<S::Error>> {
    let swept = with_erased_source(&mut source, |source| sweep_source(source, method));
    if let Some((values, stats)) = swept.map_err(Error::Source)? {
        return Ok(Solution {
            values,
            edges: RetainedEdges::Source(source, stats),
            algorithm: Algorithm::Sweep,
        });
    }
    let edges = source.store().map_err(Error::Source)?;
    let (values, edges, algorithm) =
        solve_stored(edges, method, allow_cycles).map_err(Error::widen)?;
    Ok(Solution {
        values,
        edges: RetainedEdges::Stored(edges),
        algorithm,
    })
}

fn sweep_source(source: &mut ErasedSource<'_>, method: Method) -> Option<(Values, SweepStats)> {
    let (table, stats) = Plan::new(method, &ValueTable::new).sweep_source(source)?;
    Some((table.finish(&source.renumbering()), stats))
}

fn solve_stored(
    edges: StoredEdges,
    method: Method,
    allow_cycles: bool,
) -> Result<(Values, StoredEdges, Algorithm), Error> {
    match Plan::new(method, &ValueTable::new).fold_stored(edges)? {
        Folded::Acyclic {
            table,
            edges,
            algorithm,
        } => Ok((table.finish(&edges.renumbering), edges, algorithm)),
        Folded::Cyclic { mut rows, levels } if allow_cycles => {
            let values = cyclic::compute_values(&mut rows, levels);
            Ok((values, rows.into(), Algorithm::Cyclic))
        }
        Folded::Cyclic { rows, levels } => {
            drop(levels);
            Err(Error::from_cyclic_graph(&rows))
        }
    }
}
