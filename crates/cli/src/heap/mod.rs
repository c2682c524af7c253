//! The commands of heap games.

mod plot;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use grundy_heap::{HeapGame, Sequence};

use crate::args::heap::Command;
use crate::memory::MemoryLimit;
use crate::output::{Content, Field, NpyType, Output, Report};
use crate::{progress, threads};

pub(crate) fn run(command: &Command) -> Result<()> {
    let (options, content) = match command {
        Command::Values(args) => (&args.game, Content::Table(&args.options.report)),
        Command::Period(args) => (&args.game, Content::Report(&args.options.report)),
        Command::Moves(args) => (&args.game, Content::Report(&args.options.report)),
        Command::Plot(args) => (&args.game, Content::Picture),
    };
    let max_heap = find_max_heap(command);
    let mut output = Output::open(options.run.output.as_deref(), &[], content)?;
    let counter = progress::start_bar("{human_pos} of {human_len} heaps", Some(max_heap));
    let mut game = HeapGame::new(options.rule.clone()).with_progress(Arc::clone(&counter));
    let work = || {
        threads::start_pool(options.run.threads)?;
        match command {
            Command::Values(args) => {
                let heaps = *args.options.range.heaps.start()..=max_heap;
                write_values(game.extend_to(max_heap)?, heaps, &mut output)
            }
            Command::Period(_) => write_period(&mut game, max_heap, &mut output),
            Command::Moves(args) => write_moves(&mut game, &args.options.heaps, &mut output),
            Command::Plot(args) => {
                let sequence = game.extend_to(max_heap)?;
                plot::write_plot(&options.rule, sequence, &args.options.heaps, &mut output)
            }
        }
    };
    let limit = MemoryLimit::new(options.memory);
    limit.run(work, || {
        let heap_count = counter.load(Relaxed);
        limit.explain(&format!(
            "the first {heap_count} heaps prove no period, and reaching heap {max_heap}"
        ))
    })?;
    Ok(output.commit()?)
}

/// The largest heap whose value `command` may need.
fn find_max_heap(command: &Command) -> u64 {
    match command {
        Command::Values(args) => {
            let (heaps, limit) = (&args.options.range.heaps, args.options.report.limit);
            let max_offset = limit.map_or(u64::MAX, |limit| limit.saturating_sub(1));
            heaps.start().saturating_add(max_offset).min(*heaps.end())
        }
        Command::Period(args) => args.options.max_heap,
        Command::Moves(args) => args.options.heaps.iter().copied().fold(0, u64::max),
        Command::Plot(args) => *args.options.heaps.end(),
    }
}

fn get_value(sequence: &Sequence, heap: u64) -> u64 {
    sequence.get(heap).expect("the sequence reaches `heap`").0
}

fn write_values(
    sequence: &Sequence,
    heaps: RangeInclusive<u64>,
    output: &mut Output,
) -> Result<()> {
    const COLUMNS: [(&str, NpyType); 2] = [("heap", NpyType::Uint64), ("value", NpyType::Uint64)];
    // No run lasts long enough to miss the last of 2^64 rows.
    let row_count = (heaps.end() - heaps.start()).saturating_add(1);
    let mut list = Report::new(output, None).start_table("values", &COLUMNS, row_count)?;
    list.write_ranges(usize::try_from(row_count)?, &|indices, rows| {
        for heap in indices.map(|index| heaps.start() + index as u64) {
            rows.push([heap.into(), get_value(sequence, heap).into()]);
        }
    })
}

fn write_period(game: &mut HeapGame, max_heap: u64, output: &mut Output) -> Result<()> {
    let period = game.find_period(max_heap)?;
    let mut report = Report::new(output, None).into_summary();
    report.add_detail("preperiod", period.map(|period| period.preperiod));
    report.add_detail("period", period.map(|period| period.period));
    report.add_detail("max_value", game.sequence().max_value().0);
    report.add_detail("computed_heaps", game.sequence().heap_count());
    report.finish()
}

fn write_moves(game: &mut HeapGame, heaps: &[u64], output: &mut Output) -> Result<()> {
    let nim_sum = game.nim_sum(heaps)?;
    let mut report = Report::new(output, None);
    report.add_detail("nim_sum", nim_sum.0);
    report.add_answer("outcome", nim_sum.outcome().as_str().into());
    let mut list = report.start_list("moves", &["heap", "parts"])?;
    list.write_items(game.winning_moves(heaps)?, |winning_move, rows| {
        let parts = winning_move.parts();
        let fields = [0, 1].map(|index| Field::from(parts.get(index).copied()));
        rows.push([
            winning_move.heap().into(),
            Field::Array(&fields[..parts.len()]),
        ]);
    })
}
