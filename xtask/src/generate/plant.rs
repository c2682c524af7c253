//! Plants positions that random counts almost never produce, by overriding some counts.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::counts::Counts;
use crate::game::get_cli_name;
use crate::random::Rng;
use crate::reference::Value;

/// Bounds the random search for a count within `--counts`. A feasible request needs only a few.
const MAX_ATTEMPTS: u64 = 1000;
const LOW_BITS: u64 = u32::MAX as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Plant {
    /// A nim-sum of zero
    Zero,
    /// A non-zero nim-sum that some removal or swap cancels
    Cancel,
    /// Trees: more than 2^32 winning swaps
    Huge,
    /// Trees: a non-zero nim-sum whose low 32 bits are zero
    HighBits,
    /// Cycles: one stone on an infinite node, with a winning move to a finite one
    Exit,
}

pub(super) fn plant_on_graph(
    plant: Plant,
    values: &[Value],
    counts: &mut Counts,
    rng: Rng,
) -> Result<()> {
    ensure!(
        !matches!(plant, Plant::Huge | Plant::HighBits),
        "--plant {} needs a tree",
        get_cli_name(plant)
    );
    let range = counts.range;
    ensure!(range.min < range.max, "--plant needs odd and even --counts");
    let start = rng.sample_below(0, values.len() as u64);
    let nodes = (start..values.len() as u64).chain(0..start);

    // Two stones on infinite nodes force a draw whatever the nim-sum is, so those nodes are emptied.
    let mut first_exit = None;
    for node in nodes.clone() {
        if let Value::Infinite(exits) = &values[node as usize] {
            ensure!(
                range.min == 0,
                "--plant empties the infinite nodes, so --counts must include 0"
            );
            counts.set(node, 0);
            if first_exit.is_none() && !exits.is_empty() {
                first_exit = Some((node, rng.fork("exit").choose(exits)));
            }
        }
    }
    let mut target_nim_sum = 0;
    if plant == Plant::Exit {
        let (node, exit) =
            first_exit.context("--plant exit needs an infinite node with a finite successor")?;
        counts.set(node, 1);
        target_nim_sum = exit;
    }

    // The values form a prefix of the integers, so each bit of `difference` is some node's value.
    let get_value = |node: u64| values[node as usize].as_finite().unwrap_or(0);
    let odd_nodes = nodes.clone().filter(|&node| counts.get(node) % 2 == 1);
    let mut difference = odd_nodes.fold(target_nim_sum, |sum, node| sum ^ get_value(node));
    for node in nodes.clone() {
        if get_value(node).is_power_of_two() && get_value(node) & difference != 0 {
            difference ^= get_value(node);
            flip_parity(counts, node);
        }
    }

    if plant == Plant::Cancel {
        let mut candidates = nodes.filter(|&node| get_value(node) != 0);
        if let Some(node) = candidates
            .clone()
            .find(|&node| counts.get(node).is_multiple_of(2))
        {
            flip_parity(counts, node);
        } else {
            // All counts are odd: keep only the first one odd, so that its value is the nim-sum.
            candidates
                .next()
                .context("--plant cancel needs a node with a non-zero value")?;
            candidates.for_each(|node| flip_parity(counts, node));
        }
    }
    Ok(())
}

fn flip_parity(counts: &mut Counts, node: u64) {
    match counts.get(node) {
        count if count < counts.range.max => counts.set(node, count + 1),
        count => counts.set(node, count - 1),
    }
}

pub(super) fn plant_on_tree(
    plant: Plant,
    is_live: &[bool],
    counts: &mut Counts,
    rng: Rng,
) -> Result<()> {
    let (live, idle): (Vec<u32>, Vec<u32>) =
        (0..is_live.len() as u32).partition(|&node| is_live[node as usize]);
    match plant {
        Plant::Exit => bail!("--plant exit needs a graph with a cycle"),
        Plant::HighBits => return plant_high_bits(&live, &idle, counts, rng.fork("high-bits")),
        Plant::Zero | Plant::Cancel | Plant::Huge => {}
    }
    ensure!(
        live.is_empty()
            || adjust_nim_sum(&live, counts, rng.fork("zero"), |others, _| Some(others)),
        "found no nim-sum of zero on this tree: widen --counts or raise --nodes"
    );
    if plant == Plant::Cancel {
        swap_unequal_counts(&live, &idle, counts, rng.fork("cancel"))?;
    }
    // At a nim-sum of zero, every swap of two live or two idle nodes wins.
    let count_pairs = |side: &[u32]| side.len() as u64 * side.len().saturating_sub(1) as u64 / 2;
    ensure!(
        plant != Plant::Huge || count_pairs(&live) + count_pairs(&idle) > 1 << 32,
        "too few nodes for 2^32 swaps: a star needs 92,684, and 131,074 suffice for any tree"
    );
    Ok(())
}

/// Sets the count of a random live node to `propose_count(others, attempt)`, where `others` is the
/// nim-sum without that node. If that is outside the range, resamples the node's count and retries.
/// Returns false after [`MAX_ATTEMPTS`].
fn adjust_nim_sum(
    live: &[u32],
    counts: &mut Counts,
    rng: Rng,
    propose_count: impl Fn(u64, u64) -> Option<u64>,
) -> bool {
    let mut nim_sum = live
        .iter()
        .fold(0, |sum, &node| sum ^ counts.get(node.into()));
    for attempt in 0..MAX_ATTEMPTS {
        let node = rng.fork_nth(attempt).choose(live).into();
        let others = nim_sum ^ counts.get(node);
        if let Some(count) = propose_count(others, attempt)
            && counts.range.contains(count)
        {
            counts.set(node, count);
            return true;
        }
        counts.set(node, counts.range.sample(rng.fork("redraw"), attempt));
        nim_sum = others ^ counts.get(node);
    }
    false
}

/// Turns a nim-sum of zero into one that a single swap cancels.
fn swap_unequal_counts(live: &[u32], idle: &[u32], counts: &mut Counts, rng: Rng) -> Result<()> {
    ensure!(
        !live.is_empty() && !idle.is_empty(),
        "--plant cancel needs at least two nodes"
    );
    let live_node = rng.fork_nth(0).choose(live).into();
    let live_count = counts.get(live_node);
    let other_count = (0..MAX_ATTEMPTS)
        .map(|attempt| counts.range.sample(rng.fork("redraw"), attempt))
        .find(|&count| count != live_count)
        .context("--plant cancel needs at least two different --counts")?;
    counts.set(live_node, other_count);
    counts.set(rng.fork_nth(1).choose(idle).into(), live_count);
    Ok(())
}

/// Plants a nim-sum that a 32-bit integer would truncate to zero.
fn plant_high_bits(live: &[u32], idle: &[u32], counts: &mut Counts, rng: Rng) -> Result<()> {
    let range = counts.range;
    ensure!(
        range.max > LOW_BITS,
        "--plant high-bits needs --counts that reach 2^32"
    );
    ensure!(
        !live.is_empty(),
        "--plant high-bits needs at least two nodes"
    );
    // If `range` barely reaches 2^32, random counts alone would have no high bits.
    let live_node = rng.choose(live).into();
    counts.set(live_node, range.max);
    let propose_count = |others: u64, attempt: u64| {
        let high_bits = match attempt % 2 {
            0 => range.sample(rng, attempt),
            _ => range.max,
        };
        let count = high_bits & !LOW_BITS | others & LOW_BITS;
        (count != others).then_some(count)
    };
    ensure!(
        adjust_nim_sum(live, counts, rng.fork("adjust"), propose_count),
        "found no nim-sum with only high bits on this tree: widen --counts or raise --nodes"
    );
    // Swapping equal counts cancels only the low bits, which exposes a lookup by 32-bit keys.
    if let Some(&idle_node) = idle.first() {
        counts.set(idle_node.into(), counts.get(live_node));
    }
    Ok(())
}
