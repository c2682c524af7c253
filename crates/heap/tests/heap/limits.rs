use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use grundy_heap::ResourceError;
use grundy_runtime::{Budget, TrackingAllocator};

use crate::{create_game, get_values};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

#[test]
fn a_game_resumes_after_it_exceeds_a_budget() {
    for rule in ["0.106", "subtract:1..1000000000000"] {
        let mut game = create_game(rule);
        for limit in [10_000, 100_000, 300_000, 600_000] {
            let result = Budget::new(limit)
                .run(|| game.value(10_u64.pow(18)))
                .flatten();
            assert!(
                matches!(result, Err(ResourceError::OutOfMemory { .. })),
                "{rule}"
            );
        }
        let heap_count = game.sequence().heap_count() as usize;
        assert!(heap_count > 10_000, "{rule}: {heap_count}");
        let expected = get_values(&mut create_game(rule), heap_count + 5000);
        assert!(
            get_values(&mut game, heap_count + 5000) == expected,
            "{rule}"
        );
    }
}

#[test]
fn a_game_reports_progress_and_resumes_after_cancellation() {
    let (progress, is_cancelled) = (Arc::<AtomicU64>::default(), Arc::<AtomicBool>::default());
    let mut game = create_game("0.161").with_progress(progress.clone());
    let budget = Budget::unlimited().with_cancel_flag(is_cancelled.clone());
    let result = thread::scope(|scope| {
        let worker = scope.spawn(|| budget.run(|| game.value(u64::MAX)));
        while progress.load(Relaxed) < 20_000 && !worker.is_finished() {
            thread::yield_now();
        }
        is_cancelled.store(true, Relaxed);
        worker.join().unwrap()
    });
    assert!(matches!(result, Err(ResourceError::Cancelled)));
    let heap_count = game.sequence().heap_count() as usize + 5000;
    assert!(get_values(&mut game, heap_count) == get_values(&mut create_game("0.161"), heap_count));
    assert_eq!(progress.load(Relaxed), game.sequence().heap_count());
}

#[test]
fn an_array_that_exceeds_the_machine_is_an_error_without_a_budget() {
    for heap_count in [usize::MAX / 64, usize::MAX] {
        let result = create_game("0.77").values(heap_count);
        assert!(matches!(result, Err(ResourceError::OutOfMemory { .. })));
    }
}
