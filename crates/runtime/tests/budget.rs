//! Limits, cancellation and spilling.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Barrier};
use std::{assert_matches, mem, panic, thread};

use grundy_runtime::budget::{self, ExternalMemory};
use grundy_runtime::memory::allocate_zeroed;
use grundy_runtime::spill::{Address, SpillBuffer, SpillWriter};
use grundy_runtime::tasks::{self, Pipeline};
use grundy_runtime::{Budget, ResourceError, TrackingAllocator, cpu};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

const MB: usize = 1 << 20;

fn create_budget(megabytes: usize) -> Budget {
    Budget::new((megabytes * MB) as u64)
}

#[test]
fn plain_allocations_of_any_size_count_in_every_task() {
    for block_bytes in [100, MB] {
        let allocate = |_| vec![vec![1_u8; block_bytes]; MB / block_bytes];
        let run = |task_count| create_budget(20).run(|| tasks::map(0..task_count, allocate).len());
        assert_matches!(run(10), Ok(10));
        assert_matches!(run(40), Err(ResourceError::OutOfMemory { .. }));
    }
}

#[test]
fn freed_memory_no_longer_counts() {
    let allocate = |_| drop(black_box((vec![1_u8; MB], ExternalMemory::new(MB as u64))));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build();
    let run = || create_budget(8).run(|| tasks::for_each(0..100, allocate));
    assert_matches!(pool.unwrap().install(run), Ok(()));
    let hold = || Vec::from_iter((0..9).map(|_| ExternalMemory::new(MB as u64)));
    assert_matches!(
        create_budget(8).run(hold),
        Err(ResourceError::OutOfMemory { .. })
    );
}

#[test]
fn concurrent_calls_do_not_affect_each_other() {
    let barrier = Barrier::new(2);
    let run = || {
        create_budget(10).run(|| {
            let _array = allocate_zeroed::<u8>(8 * MB);
            barrier.wait();
            tasks::for_each(0..10, |_| ());
            barrier.wait();
        })
    };
    thread::scope(|scope| {
        let other = scope.spawn(run);
        assert_matches!((run(), other.join().unwrap()), (Ok(()), Ok(())));
    });
}

#[test]
fn a_refused_allocation_is_an_error() {
    let allocate = || allocate_zeroed::<u8>(usize::MAX / 4).len();
    assert_matches!(
        Budget::unlimited().run(allocate),
        Err(ResourceError::OutOfMemory { .. })
    );
}

#[test]
fn cancelling_ends_an_endless_pipeline() {
    let flag = Arc::new(AtomicBool::new(false));
    let budget = Budget::unlimited().with_cancel_flag(Arc::clone(&flag));
    let result = budget.run(|| {
        let pipeline = Pipeline::<_, ()>::over(0_u64.., || ()).in_order(|&mut (task, ())| {
            flag.store(task >= 100, Relaxed);
            Ok(())
        });
        pipeline.run().1
    });
    assert_matches!(result, Err(ResourceError::Cancelled));
}

#[test]
fn other_panics_pass_through() {
    let run = || create_budget(1).run(|| panic::resume_unwind(Box::new(7)));
    assert_eq!(
        panic::catch_unwind(run).unwrap_err().downcast_ref(),
        Some(&7)
    );
}

const SLICE_LEN: usize = 1000;

/// Appends slices that each hold their own index, until they take so many megabytes.
fn fill(writers: &mut [SpillWriter<u32>; 2], megabytes: usize) -> Vec<Address> {
    let append = |index: usize| {
        let (address, items) = writers[index % 2].append(SLICE_LEN);
        items[..SLICE_LEN].fill(index as u32);
        address
    };
    (0..megabytes * MB / 4 / SLICE_LEN).map(append).collect()
}

fn create_writers() -> [SpillWriter<u32>; 2] {
    let writer = SpillWriter::default();
    [writer.create_sibling(), writer]
}

/// Checks all items after adding one to each, and returns how many slices had been spilled.
fn count_spilled(mut buffer: SpillBuffer<u32>, addresses: &[Address]) -> usize {
    buffer.update(&|items| items.iter_mut().for_each(|item| *item += 1));
    let mut item_count = 0;
    buffer.for_each_batch(&mut |items| item_count += items.len());
    assert_eq!(item_count, addresses.len() * SLICE_LEN);
    let is_spilled = |(index, &address): (usize, &Address)| {
        let (mut copy, in_memory) = ([0; SLICE_LEN], buffer.get_in_memory(address));
        buffer.read_spilled(address, &mut copy);
        assert!(in_memory.get(..SLICE_LEN).unwrap_or(&copy) == [index as u32 + 1; SLICE_LEN]);
        in_memory.is_empty()
    };
    let flags = addresses.iter().enumerate().map(is_spilled);
    flags.filter(|&is_spilled| is_spilled).count()
}

#[test]
fn a_buffer_spills_only_what_exceeds_the_limit_or_the_headroom() {
    for (megabytes, headroom, must_spill) in [(8, 0, false), (24, 0, true), (8, 12, true)] {
        let result = create_budget(16).run(|| {
            let mut writers = create_writers();
            let addresses = fill(&mut writers, megabytes);
            budget::set_headroom((headroom * MB) as u64);
            let buffer = SpillBuffer::from_iter(writers);
            let _array = allocate_zeroed::<u8>(headroom * MB);
            budget::set_headroom(0);
            (addresses, buffer)
        });
        let (addresses, buffer) = result.unwrap();
        assert_eq!(count_spilled(buffer, &addresses) > 0, must_spill);
    }
}

#[test]
fn a_large_array_evicts_a_buffer_that_is_being_written() {
    let result = create_budget(16).run(|| {
        let mut writers = create_writers();
        let addresses = fill(&mut writers, 8);
        drop(allocate_zeroed::<u8>(13 * MB));
        count_spilled(SpillBuffer::from_iter(writers), &addresses)
    });
    assert_matches!(result, Ok(1..));
}

#[test]
fn a_missing_spill_directory_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    let budget = create_budget(2).with_spill_directory(directory.path().join("missing"));
    assert_matches!(
        budget.run(|| fill(&mut create_writers(), 4)),
        Err(ResourceError::Spill { .. })
    );
}

#[test]
fn a_simd_level_reaches_tasks_and_no_other_thread() {
    let get_level = || mem::discriminant(&cpu::get_simd_level());
    let (best, mut levels) = (get_level(), Vec::new());
    cpu::for_each_simd_level(|| {
        levels.push(get_level());
        assert_eq!(tasks::map(0..20, |_| get_level()), [get_level(); 20]);
        assert_eq!(thread::spawn(get_level).join().unwrap(), best);
    });
    let baseline = mem::discriminant(&fearless_simd::Level::baseline());
    assert!(levels.contains(&best) && levels.contains(&baseline));
}
