//! The longest play from each node, as a variant of its score.

use grundy_csr::storage::StoredEdges;

use super::scores::ScoreTable;
use crate::Error;
use crate::drivers::{ErasedSource, Folded, Method, Plan};

/// The number of sinks among the ids and the greatest height, unless a sweep is impossible.
pub(crate) fn sweep_source(source: &mut ErasedSource<'_>) -> Option<(u32, u32)> {
    let (table, _) = Plan::new(Method::Auto, &ScoreTable::for_heights).sweep_source(source)?;
    Some(summarize(&table))
}

/// The number of sinks among the ids, and the greatest height.
pub(crate) fn fold_stored(edges: StoredEdges) -> Result<(u32, u32), Error> {
    match Plan::new(Method::Auto, &ScoreTable::for_heights).fold_stored(edges)? {
        Folded::Acyclic { table, .. } => Ok(summarize(&table)),
        Folded::Cyclic { rows, .. } => Err(Error::from_cyclic_graph(&rows)),
    }
}

fn summarize(table: &ScoreTable) -> (u32, u32) {
    let (mut sink_count, mut max_height) = (0, 0);
    for height in table.iter_heights() {
        sink_count += u32::from(height == 0);
        max_height = max_height.max(height);
    }
    (sink_count, max_height)
}
