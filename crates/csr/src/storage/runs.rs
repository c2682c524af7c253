//! Runs of consecutive edges that share a source.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use grundy_runtime::cpu::{self, iter_set_bits, prefetch};

use crate::Edge;

/// The edges that are compared at once, one for each bit of a mask.
const WINDOW_LEN: usize = u64::BITS as usize;
/// Targets may be written to memory that no cache holds, so it is prefetched this many ahead.
const PREFETCH_TARGETS: usize = 8 * WINDOW_LEN;

/// Copies the targets of fewer than 2<sup>32</sup> `edges` to `targets`, and replaces `runs` with the
/// source and the end index of each run. Takes O(edges).
///
/// # Panics
/// If `targets` is shorter than `edges`.
pub fn split_runs(edges: &[Edge], targets: &mut [u32], runs: &mut Vec<(u32, u32)>) {
    runs.clear();
    let mut start = 0;
    // Finding the ends as a mask costs one mispredicted branch a window, not one a run.
    dispatch!(cpu::get_simd_level(), simd => while let Some(window) = edges[start..].first_chunk() {
        for index in iter_set_bits(split_window(simd, window, &mut targets[start..])) {
            runs.push((window[index as usize % WINDOW_LEN].source, start as u32 + index + 1));
        }
        start += WINDOW_LEN;
    });
    for (index, edge) in edges.iter().enumerate().skip(start) {
        targets[index] = edge.target;
        if (edges.get(index + 1)).is_none_or(|next| next.source != edge.source) {
            runs.push((edge.source, index as u32 + 1));
        }
    }
}

/// Copies the targets of all edges but the last, and returns a bit for each that ends a run.
#[inline(always)]
fn split_window<S: Simd>(simd: S, window: &[Edge; WINDOW_LEN + 1], targets: &mut [u32]) -> u64 {
    let (lanes, mut continues) = (S::u32s::LEN, 0);
    let nodes: &[u32] = bytemuck::cast_slice(window);
    for index in (0..WINDOW_LEN).step_by(lanes) {
        let load = |offset: usize| S::u32s::from_slice(simd, &nodes[2 * index + offset..][..lanes]);
        let (sources, window_targets) = load(0).deinterleave(load(lanes));
        prefetch(targets, index + PREFETCH_TARGETS);
        window_targets.store_slice(&mut targets[index..index + lanes]);
        let next_sources = load(2).unzip_low(load(2 + lanes));
        continues |= sources.simd_eq(next_sources).to_bitmask() << index;
    }
    !continues
}

/// The mean length of a run, estimated from a sample in O(1).
pub fn estimate_run_len(edges: &[Edge]) -> usize {
    const SAMPLE_WINDOWS: usize = 8;
    let step = edges.len().div_ceil(WINDOW_LEN * SAMPLE_WINDOWS).max(1);
    let (mut edge_count, mut run_count) = (0, 1);
    for window in edges.chunks(WINDOW_LEN).step_by(step) {
        let pairs = window.array_windows();
        run_count += pairs.filter(|[a, b]| a.source != b.source).count();
        edge_count += window.len();
    }
    edge_count / run_count
}
