//! Tasks that pass through a series of stages, some in parallel and some in order.

use std::fmt;
use std::sync::Mutex;

use super::{lock, scheduler};

/// Runs a series of tasks on the current rayon pool. Each task's data is in a *slot*, which later
/// tasks reuse.
///
/// Stages may call rayon themselves, and any number of threads may run pipelines on one pool.
///
/// ```
/// use grundy_runtime::tasks::Pipeline;
///
/// let mut squares = Vec::new();
/// let (_, result) = Pipeline::over(1..=5, || 0)
///     .parallel(|(number, square)| Ok(*square = *number * *number))
///     .in_order(|(_, square)| if *square < 20 { Ok(squares.push(*square)) } else { Err(*square) })
///     .run();
/// assert_eq!((squares, result), (vec![1, 4, 9, 16], Err(25)));
/// ```
#[must_use]
pub struct Pipeline<'p, S, E> {
    init: Box<dyn Fn() -> S + Sync + 'p>,
    /// The first stage fetches a task.
    stages: Vec<Stage<'p, S, E>>,
    final_stages: Vec<Stage<'p, S, E>>,
}

struct Stage<'p, S, E> {
    is_ordered: bool,
    work: StageFn<'p, S, E>,
}

/// Returns false if there is no task to fetch.
type StageFn<'p, S, E> = Box<dyn Fn(&mut S) -> Result<bool, E> + Sync + 'p>;

impl<'p, S, E> Stage<'p, S, E> {
    fn parallel(work: impl Fn(&mut S) -> Result<bool, E> + Sync + 'p) -> Self {
        Self {
            is_ordered: false,
            work: Box::new(work),
        }
    }

    fn ordered(work: impl FnMut(&mut S) -> Result<bool, E> + Send + 'p) -> Self {
        let work = Mutex::new(work);
        Self {
            is_ordered: true,
            work: Box::new(move |slot| lock(&work)(slot)),
        }
    }
}

impl<'p, T: Default + Send, S: Send, E: Send> Pipeline<'p, (T, S), E> {
    /// A pipeline with a task for each item. A slot holds the item, and a state that `init` creates.
    pub fn over(
        mut items: impl Iterator<Item = T> + Send + 'p,
        init: impl Fn() -> S + Sync + 'p,
    ) -> Self {
        Self::new(
            move || (T::default(), init()),
            move |(item, _)| Ok(items.next().map(|next| *item = next).is_some()),
        )
    }
}

impl<'p, S: Send, E: Send> Pipeline<'p, S, E> {
    /// A pipeline whose slots `init` creates. `fetch` puts the next task in a slot, or returns false.
    pub fn new(
        init: impl Fn() -> S + Sync + 'p,
        fetch: impl FnMut(&mut S) -> Result<bool, E> + Send + 'p,
    ) -> Self {
        Self {
            init: Box::new(init),
            stages: vec![Stage::ordered(fetch)],
            final_stages: Vec::new(),
        }
    }

    /// Adds a stage that any number of tasks may be in at once.
    pub fn parallel(mut self, work: impl Fn(&mut S) -> Result<(), E> + Sync + 'p) -> Self {
        let work = move |slot: &mut S| work(slot).map(|()| true);
        self.stages.push(Stage::parallel(work));
        self
    }

    /// Adds a stage that tasks pass one at a time, in the order in which they were fetched.
    pub fn in_order(mut self, mut work: impl FnMut(&mut S) -> Result<(), E> + Send + 'p) -> Self {
        let work = move |slot: &mut S| work(slot).map(|()| true);
        self.stages.push(Stage::ordered(work));
        self
    }

    /// Adds a parallel stage that runs after all others, even those added later, so it delays no
    /// ordered stage.
    pub fn finally(mut self, work: impl Fn(&mut S) + Sync + 'p) -> Self {
        self.final_stages.push(Stage::parallel(move |slot| {
            work(slot);
            Ok(true)
        }));
        self
    }

    /// Runs the tasks, at about a microsecond each, and returns the slots: at least one, and at most
    /// two for each thread. The first task runs on the calling thread, and if it is the only one
    /// the pool is not woken.
    ///
    /// The result is the error of the earliest task that failed, whatever the number of threads. All
    /// tasks before that one have completed, and some after it may have started.
    pub fn run(mut self) -> (Vec<S>, Result<(), E>) {
        self.stages.append(&mut self.final_stages);
        let is_ordered = Vec::from_iter(self.stages.iter().map(|stage| stage.is_ordered));
        let slots = Mutex::new(Vec::<Option<Box<S>>>::new());
        let errors = Mutex::new(Vec::new());
        scheduler::run(&is_ordered, &|task| {
            let used_slot = lock(&slots).get_mut(task.slot).and_then(Option::take);
            let mut slot = used_slot.unwrap_or_else(|| Box::new((self.init)()));
            let result = (self.stages[task.stage].work)(&mut slot);
            let mut slots = lock(&slots);
            let len = slots.len().max(task.slot + 1);
            slots.resize_with(len, || None);
            slots[task.slot] = Some(slot);
            result.unwrap_or_else(|error| {
                lock(&errors).push((task.index, error));
                false
            })
        });
        let first_error = lock(&errors).drain(..).min_by_key(|&(index, _)| index);
        let slots = lock(&slots).drain(..).flatten().map(|slot| *slot).collect();
        (slots, first_error.map_or(Ok(()), |(_, error)| Err(error)))
    }
}

impl<S, E> fmt::Debug for Pipeline<'_, S, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipeline")
            .field("stage_count", &self.stages.len())
            .finish_non_exhaustive()
    }
}
