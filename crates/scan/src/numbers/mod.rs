//! A text as a stream of numbers.

mod batch;

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use grundy_runtime::tasks::Pipeline;

pub use batch::Batch;
use batch::ReadState;

use crate::input::Source;
use crate::split::Split;
use crate::words::{Integer, LineState};
use crate::{Error, Input, SourceLocation};

/// Reads a text of decimal `u64`s, or of [signed](Self::signed) `i64`s.
///
/// Spaces, tabs, line breaks, commas, semicolons and no-break spaces separate them. A line whose
/// first visible character is `#` or `%` is a comment. Anything else is an error.
///
/// All reading takes time linear in the text, on all threads of the current rayon pool.
///
/// ```
/// use grundy_scan::{Input, Numbers};
///
/// let numbers = Numbers::signed(Input::from_bytes(b"3 -1\n# a comment\n4, -15")).read_to_end()?;
/// assert_eq!(numbers, [3, -1, 4, -15]);
/// # Ok::<(), grundy_scan::Error>(())
/// ```
#[derive(Debug)]
pub struct Numbers<'a, T = u64> {
    input: Input<'a>,
    line: LineState,
    kind: PhantomData<T>,
}

impl<'a> Numbers<'a> {
    /// Starts at the input's position, which is taken to be the start of a line.
    pub fn new(input: Input<'a>) -> Self {
        Self::with_line_state(input, LineState::Blank)
    }
}

impl<'a> Numbers<'a, i64> {
    /// Like [`new`](Numbers::new), for numbers that may have a minus sign.
    pub fn signed(input: Input<'a>) -> Self {
        Self::with_line_state(input, LineState::Blank)
    }
}

impl<'a, T: Integer> Numbers<'a, T> {
    fn with_line_state(input: Input<'a>, line: LineState) -> Self {
        Self {
            input,
            line,
            kind: PhantomData,
        }
    }

    /// The unread text.
    pub fn input(&self) -> &Input<'a> {
        &self.input
    }

    /// A second reader from this position on, as [`Input::try_clone`] makes it.
    pub fn try_clone(&self) -> Option<Self> {
        Some(Self::with_line_state(self.input.try_clone()?, self.line))
    }

    /// A reader whose batches come last first, as [`Input::reversed`] makes it. Each batch keeps its
    /// own order. It serves for one read, with no limit.
    pub fn reversed(&self) -> Option<Self> {
        Some(Self::with_line_state(self.input.reversed()?, self.line))
    }

    /// The location just after the last number read, or the end of the input if that ran out. Except in
    /// a stream, this reads everything before it, so keep it to the error path.
    pub fn location(&self) -> SourceLocation {
        self.input.locate(0)
    }

    /// All remaining numbers, in order.
    ///
    /// # Errors
    /// At the first failed read or bad token.
    pub fn read_to_end(&mut self) -> Result<Vec<T>, Error> {
        let mut all = Vec::new();
        let append = |(): &mut (), batch: &Batch<'_, T>| {
            all.extend_from_slice(batch.numbers());
            Ok::<_, Error>(())
        };
        self.read_in_order(u64::MAX, || (), |(), _| Ok(()), append)?;
        Ok(all)
    }

    /// Visits the next `limit` numbers in batches, in parallel and so in no fixed order. Returns how
    /// many there were, and the states that `init` made: at least one, and up to two for each thread.
    /// A later call goes on from the next number.
    ///
    /// # Errors
    /// Whichever comes first in the text: a failed read, a bad token, or an error from `visit`,
    /// which sees every number before a bad token. The position is then unspecified.
    pub fn read<S: Send, E: From<Error> + Send>(
        &mut self,
        limit: u64,
        init: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Batch<'a, T>) -> Result<(), E> + Sync,
    ) -> Result<(u64, Vec<S>), E> {
        self.run(limit, init, visit, None::<fn(&mut S, &Batch<'a, T>) -> _>)
    }

    /// Like [`read`](Self::read), but after its visit each batch is given to `commit`, in the order
    /// of the text. Both may use rayon.
    ///
    /// # Errors
    /// As for `read`.
    pub fn read_in_order<S: Send, E: From<Error> + Send>(
        &mut self,
        limit: u64,
        init: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Batch<'a, T>) -> Result<(), E> + Sync,
        commit: impl FnMut(&mut S, &Batch<'a, T>) -> Result<(), E> + Send,
    ) -> Result<(u64, Vec<S>), E> {
        self.run(limit, init, visit, Some(commit))
    }

    fn run<S: Send, E: From<Error> + Send>(
        &mut self,
        limit: u64,
        init: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Batch<'a, T>) -> Result<(), E> + Sync,
        commit: Option<impl FnMut(&mut S, &Batch<'a, T>) -> Result<(), E> + Send>,
    ) -> Result<(u64, Vec<S>), E> {
        let is_reversed = matches!(&self.input.source, Source::Stored(text) if text.is_reversed);
        let mut read_state = ReadState::new(limit, self.line, is_reversed);
        let (is_done, mut pending_error) = (AtomicBool::new(read_state.is_done), None);
        let fetch = |(batch, _): &mut (Batch<'a, T>, S)| {
            // A failure counts only if the limit is not reached before it.
            let mut fetch = || self.input.fetch(Split::Words, &mut batch.chunk);
            Ok(!is_done.load(Relaxed)
                && fetch().map_err(|error| pending_error = Some(error)) == Ok(true))
        };
        let mut pipeline = Pipeline::new(|| (Batch::new(), init()), fetch)
            .finally(|(batch, _)| batch.chunk.release_behind())
            .parallel(|(batch, _)| Ok(batch.parse_speculatively()?))
            .in_order(|(batch, _)| {
                batch.assign_position(&mut read_state);
                is_done.store(read_state.is_done, Relaxed);
                Ok(())
            })
            .parallel(|(batch, state)| batch.visit_if_not_empty(|batch| visit(state, batch)));
        if let Some(mut commit) = commit {
            pipeline = pipeline
                .in_order(move |(batch, state)| batch.visit_if_not_empty(|it| commit(state, it)));
        }
        let pipeline = pipeline.parallel(|(batch, _)| Ok(batch.check_ending()?));
        let (slots, result): (_, Result<(), E>) = pipeline.run();
        result?;

        let (mut batches, states): (Vec<_>, _) = slots.into_iter().unzip();
        batches.sort_by_key(|batch| batch.cut);
        for batch in batches.iter().rev() {
            if let Some((_, used)) = batch.cut {
                self.input.unread_chunk(&batch.chunk);
                self.input.skip(used);
            }
        }
        match (pending_error, &mut self.input.source) {
            (Some(error), _) if !read_state.is_done => return Err(Error::Io(error).into()),
            (Some(error), Source::Stream(stream)) => stream.pending_error = Some(error),
            _ => {}
        }
        self.line = read_state.line;
        Ok((read_state.count, states))
    }
}
