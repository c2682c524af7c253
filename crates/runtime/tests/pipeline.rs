//! Order, errors and freedom from deadlock, on pools of several sizes.

use std::thread;

use grundy_runtime::tasks::Pipeline;
use rayon::prelude::*;

const TASKS: usize = 300;

fn for_each_pool(test: impl Fn(&rayon::ThreadPool)) {
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        test(&pool.build().unwrap());
    }
}

/// Work that needs the pool, and whose length varies, so that tasks overtake each other.
fn run_nested_work(task: usize) -> Result<(), !> {
    let len = task * 7919 % 2000;
    assert_eq!((0..len).into_par_iter().map(|_| 1).sum::<usize>(), len);
    Ok(())
}

/// Runs tasks that use the pool in every stage, and checks their order in two of those.
fn run_nested() {
    let (mut first, mut second) = (Vec::new(), Vec::new());
    let (slots, Ok(())) = Pipeline::over(0..TASKS, || 0)
        .parallel(|&mut (task, _)| run_nested_work(task))
        .in_order(|&mut (task, _)| run_nested_work(task).map(|()| first.push(task)))
        .parallel(|(task, uses)| run_nested_work(*task).map(|()| *uses += 1))
        .in_order(|&mut (task, _)| run_nested_work(task).map(|()| second.push(task)))
        .run();
    assert!(first.into_iter().eq(0..TASKS) && second.into_iter().eq(0..TASKS));
    assert!(slots.len() <= 2 * rayon::current_num_threads());
    assert_eq!(slots.iter().map(|(_, uses)| uses).sum::<usize>(), TASKS);
}

#[test]
fn callers_outside_the_pool_share_it() {
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(run_nested))));
}

#[test]
fn callers_inside_the_pool_share_it() {
    for_each_pool(|pool| {
        thread::scope(|scope| {
            scope.spawn(|| pool.install(run_nested));
            pool.install(|| (0..4).into_par_iter().for_each(|_| run_nested()));
        });
    });
}

#[test]
fn a_stage_may_run_a_pipeline() {
    for_each_pool(|pool| {
        let outer = Pipeline::<_, ()>::over(0..4, || ()).in_order(|_| {
            run_nested();
            Ok(())
        });
        assert_eq!(pool.in_place_scope(|_| outer.run().1), Ok(()));
    });
}

#[test]
fn the_earliest_failure_wins() {
    for_each_pool(|pool| {
        for first_failure in [0, 1, 2, 77] {
            let mut passed = Vec::new();
            let fail_from = |first, task| if task < first { Ok(()) } else { Err(task) };
            let (_, result) = pool.install(|| {
                Pipeline::over(0.., || ())
                    .parallel(|&mut (task, ())| fail_from(first_failure + 1, task))
                    .parallel(|&mut (task, ())| run_nested_work(task).or(Err(0)))
                    .parallel(|&mut (task, ())| fail_from(first_failure, task))
                    .in_order(|&mut (task, ())| {
                        passed.push(task);
                        Ok(())
                    })
                    .run()
            });
            assert_eq!(result, Err(first_failure));
            assert!(passed.into_iter().eq(0..first_failure));
        }
    });
}

#[test]
fn a_panic_reaches_the_caller() {
    for_each_pool(|pool| {
        let run = || {
            Pipeline::over(0.., || ())
                .parallel(|&mut (task, ())| run_nested_work(100 / (50 - task.min(50))))
                .in_order(|_| Ok(()))
                .run()
        };
        assert!(thread::scope(|scope| scope.spawn(|| pool.install(run)).join()).is_err());
    });
}

#[test]
fn a_final_stage_follows_those_added_after_it() {
    let seen = std::sync::Mutex::new(Vec::new());
    let (_, Ok::<_, !>(())) = Pipeline::over(1..=4, || 0)
        .finally(|(_, square)| seen.lock().unwrap().push(*square))
        .in_order(|(number, square)| {
            *square = *number * *number;
            Ok(())
        })
        .run();
    let mut seen = seen.into_inner().unwrap();
    seen.sort_unstable();
    assert_eq!(seen, [1, 4, 9, 16]);
}
