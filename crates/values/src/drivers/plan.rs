//! The choice of driver.

use grundy_csr::feed::Renumbering;
use grundy_csr::storage::{Storage, StoredEdges};
use grundy_csr::traversal::TopologicalLevels;
use grundy_csr::{Edge, Rows};

use super::method::{Algorithm, Method};
use super::root_order::RowSample;
use super::stream_sweep::{self, ErasedSource, SweepStats};
use super::{block_sweep, levels, search};
use crate::Error;
use crate::fold::ResultTable;

/// With this few nodes, every row that a search jumps to is cached.
const MAX_CACHED_NODES: u32 = 1 << 18;
/// From this mean degree on, a search's cache miss for each node costs less than the levels' work on
/// each edge.
const HIGH_DEGREE: u64 = 16;
/// Below this mean degree a graph is mostly paths, and a search may have to hold one whole.
const LOW_DEGREE: u64 = 2;
/// A search is faster than levels if at most this fraction of the nodes start a descent.
const MAX_DESCENT_FRACTION: f64 = 0.125;

/// How a table is to be filled.
pub(crate) struct Plan<'p, T> {
    pub(crate) method: Method,
    /// Takes the number of nodes.
    pub(crate) create_table: &'p dyn Fn(u32) -> T,
    /// Whether results compare nodes, so that ids must be in node order.
    pub(crate) needs_node_order: bool,
    /// Whether `Auto` may report any graph as cyclic where it would take levels, since the caller's
    /// algorithm for cycles is as fast as those.
    pub(crate) may_skip_levels: bool,
}

pub(crate) enum Folded<T> {
    /// The table is indexed by id.
    Acyclic {
        table: T,
        edges: StoredEdges,
        algorithm: Algorithm,
    },
    /// The rows are indexed by node. The levels hold the nodes that no cycle reaches.
    Cyclic {
        rows: Rows,
        levels: Option<TopologicalLevels>,
    },
}

impl<'p, T: ResultTable> Plan<'p, T> {
    pub(crate) fn new(method: Method, create_table: &'p dyn Fn(u32) -> T) -> Self {
        Self {
            method,
            create_table,
            needs_node_order: false,
            may_skip_levels: false,
        }
    }

    /// Fills the table without storing an edge, if the method and the order of the edges allow that.
    pub(crate) fn sweep_source(&self, source: &mut ErasedSource<'_>) -> Option<(T, SweepStats)> {
        if !self.may_sweep() || !source.can_replay() || !self.accepts_ids(&source.renumbering()) {
            return None;
        }
        let swept = stream_sweep::sweep(source, self.create_table);
        swept.filter(|_| self.accepts_ids(&source.renumbering()))
    }

    pub(crate) fn fold_stored(&self, mut edges: StoredEdges) -> Result<Folded<T>, Error> {
        if self.may_sweep()
            && let Storage::Blocks(blocks) = &edges.storage
            && let Some(direction) = blocks.stats().uniform_direction()
            && edges.renumbering.keeps_order()
            && block_sweep::fits_memory(blocks)
        {
            let table = (self.create_table)(blocks.node_count());
            block_sweep::sweep(blocks, direction, table.view());
            return Ok(Folded::Acyclic {
                table,
                edges,
                algorithm: Algorithm::Sweep,
            });
        }
        if !self.accepts_ids(&edges.renumbering) {
            edges = edges.into_rows().into();
        }
        self.fold_rows(edges.storage.into_rows(), edges.renumbering)
    }

    fn fold_rows(&self, rows: Rows, renumbering: Renumbering<'static>) -> Result<Folded<T>, Error> {
        let (mut result, mut partial_levels) = (None, None);
        match self.choose_method(&rows) {
            Method::Sweep => match stream_sweep::sweep_rows(&rows, self.create_table) {
                Some(table) => result = Some((table, Algorithm::Sweep)),
                None => {
                    let edge = find_upward_edge(&rows.renumber(&renumbering));
                    return Err(Error::UpwardEdge(edge.unwrap_or_default()));
                }
            },
            Method::Search => {
                let table = (self.create_table)(rows.node_count());
                if search::fold(&rows, table.view(), rows.nodes_per_task()).is_ok() {
                    result = Some((table, Algorithm::Search));
                }
            }
            _ if self.may_skip_levels && self.method == Method::Auto => {}
            _ => {
                let levels = TopologicalLevels::new(&rows);
                if levels.order().len() == rows.node_count() as usize {
                    let table = (self.create_table)(rows.node_count());
                    levels::fold(&rows, &levels, table.view());
                    let level_count = levels.iter().len() as u32;
                    result = Some((table, Algorithm::Levels { level_count }));
                } else if renumbering == Renumbering::Identity {
                    partial_levels = Some(levels);
                }
            }
        }
        let Some((table, algorithm)) = result else {
            return Ok(Folded::Cyclic {
                rows: rows.renumber(&renumbering),
                levels: partial_levels,
            });
        };
        let storage = Storage::Rows(rows);
        Ok(Folded::Acyclic {
            table,
            edges: StoredEdges {
                storage,
                renumbering,
            },
            algorithm,
        })
    }

    fn may_sweep(&self) -> bool {
        matches!(self.method, Method::Auto | Method::Sweep)
    }

    /// Whether the table can be indexed by id. An explicit sweep is one in node order.
    fn accepts_ids(&self, renumbering: &Renumbering<'_>) -> bool {
        renumbering.keeps_order() || !(self.needs_node_order || self.method == Method::Sweep)
    }

    fn choose_method(&self, rows: &Rows) -> Method {
        match self.method {
            Method::Auto if rows.stats().uniform_direction().is_some() => Method::Sweep,
            Method::Auto if is_search_faster(rows) => Method::Search,
            Method::Auto => Method::Levels,
            method => method,
        }
    }
}

/// A search misses the cache each time it jumps to a distant row, while levels do more work on every
/// edge but prefetch all of it. The choice depends on the graph alone, and so not on threads.
fn is_search_faster(rows: &Rows) -> bool {
    let (node_count, edge_count) = (rows.node_count(), rows.edge_count());
    if node_count <= MAX_CACHED_NODES || edge_count >= HIGH_DEGREE * u64::from(node_count) {
        return true;
    }
    if edge_count < LOW_DEGREE * u64::from(node_count) {
        return false;
    }
    let sample = RowSample::new(rows);
    sample.choose_root_order().1 <= MAX_DESCENT_FRACTION || sample.has_locality()
}

/// The least edge that does not point to a lower node.
fn find_upward_edge(rows: &Rows) -> Option<Edge> {
    let mut reader = rows.reader();
    (0..rows.node_count()).find_map(|source| {
        let mut least = None;
        reader.for_each_run(source, |targets| {
            let upward = targets.iter().copied().filter(|&target| target >= source);
            least = upward.chain(least).min();
        });
        least.map(|target| Edge { source, target })
    })
}
