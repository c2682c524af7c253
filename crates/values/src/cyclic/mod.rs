//! Graphs with cycles, on which endless play is a draw: Smith's generalised Grundy values.
//!
//! Nodes are labelled in four steps, each of which takes what the earlier ones have left.
//!
//! | Nodes | Labelled by |
//! | --- | --- |
//! | Those that a cycle reaches, as far as node order suits them | [Sweeps](Labeler::sweep) |
//! | Those that reach no unlabelled cycle | Levels, peeled from the labelled nodes |
//! | The *core*: those on or between the remaining cycles | The Fraenkel-Yesha [`rounds`] |
//! | Those that no cycle reaches | Levels, each node once from its successors |

mod labeler;
mod rounds;
mod watch_lists;

use fixedbitset::FixedBitSet;
use grundy_csr::Rows;
use grundy_csr::feed::Renumbering;
use grundy_csr::traversal::TopologicalLevels;
use grundy_runtime::memory::{allocate_empty, allocate_zeroed, reserve};
use grundy_runtime::{budget, tasks};

use self::labeler::Labeler;
use self::watch_lists::WatchLists;
use crate::Values;
use crate::cycle_data::{CycleData, Exits};
use crate::drivers::levels;
use crate::fold::{ResultTable, TableView};
use crate::memory::CYCLIC_BYTES_PER_NODE;
use crate::value_table::{ValueTable, ValueView};

/// `unreached` holds the levels of the nodes that no cycle reaches, if they are known.
pub(crate) fn compute_values(rows: &mut Rows, unreached: Option<TopologicalLevels>) -> Values {
    rows.reserve_working_memory(CYCLIC_BYTES_PER_NODE);
    let (rows, node_count) = (&*rows, rows.node_count());
    let unreached = unreached.unwrap_or_else(|| TopologicalLevels::new(rows));
    let table = ValueTable::new(node_count);
    let view = table.view();
    let mut data = CycleData {
        exits: Exits::new(node_count),
        counters: allocate_zeroed(node_count as usize),
    };

    view.mark_inner_nodes_unknown(rows);
    // A provisional value hides these nodes from the first three steps, which never read it.
    for &node in unreached.order() {
        view.set_value(node, 0);
        data.counters[node as usize] = u32::MAX;
    }
    let counter = Labeler::new(rows, view).sweep(&mut data);
    label_remaining(rows, view, &mut data, counter);
    let create_labeler = || Labeler::new(rows, view);
    levels::for_each_task(&unreached, create_labeler, |labeler, nodes| {
        labeler.label_all(nodes, &data.exits);
    });

    let mut values = table.finish(&Renumbering::Identity);
    values.cycle_data = Some(data);
    values
}

/// Labels the nodes that are still unknown, with counters above `counter`.
fn label_remaining(rows: &Rows, view: ValueView<'_>, data: &mut CycleData, mut counter: u32) {
    let iter_unknown =
        |nodes: std::ops::Range<u32>| nodes.filter(move |&node| !view.is_known(node));
    let counts = tasks::map(rows.split_nodes(), |nodes| iter_unknown(nodes).count());
    let mut core = allocate_empty(counts.into_iter().sum());
    if core.capacity() == 0 {
        return;
    }
    core.extend(iter_unknown(0..rows.node_count()));
    let mut blockers = FixedBitSet::with_capacity(rows.node_count() as usize);
    for &node in &core {
        blockers.insert(node as usize);
        data.exits.clear(node);
    }
    let mut watch_lists = WatchLists::new(rows, blockers);
    let peeled = peel(rows, &core, &mut watch_lists);
    levels::fold(rows, &peeled, view);
    for level in peeled.iter().rev() {
        counter += 1;
        level
            .iter()
            .for_each(|&node| data.counters[node as usize] = counter);
    }
    drop(peeled);
    core.retain(|&node| watch_lists.is_blocker(node));
    rounds::label(rows, view, data, counter, core, watch_lists);
}

/// The levels of those `nodes` that reach no cycle among `nodes`, which stop being blockers. Each other
/// node is left watching a blocker, as the first round needs.
fn peel(rows: &Rows, nodes: &[u32], watch_lists: &mut WatchLists<'_>) -> TopologicalLevels {
    let (mut order, mut offsets) = (Vec::new(), vec![0]);
    watch_lists.start_watching(nodes);
    while !watch_lists.unblocked.is_empty() {
        budget::checkpoint();
        let start = order.len();
        reserve(&mut order, watch_lists.unblocked.len());
        order.append(&mut watch_lists.unblocked);
        reserve(&mut offsets, 1);
        offsets.push(order.len() as u32);
        let level = &order[start..];
        level
            .iter()
            .for_each(|&node| watch_lists.blockers.remove(node as usize));
        watch_lists.notify_watchers(level);
    }
    TopologicalLevels::from_sinks(rows, order, offsets)
}
