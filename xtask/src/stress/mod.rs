//! `stress`: finds an input on which a solution fails, and shrinks it.

mod cases;
mod edits;
mod shrink;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::{Args, value_parser};

use self::shrink::{StopReason, shrink_position};
use crate::messages::{create_progress_bar, format_count};
use crate::position::Position;
use crate::task::{self, Failure, Judge, Limits, Program, TaskOptions, parse_seconds};
use crate::{files, signals};

/// A longer input is saved but not printed.
const MAX_PRINTED_BYTES: usize = 2000;

#[derive(Debug, Args)]
pub(crate) struct StressOptions {
    /// The number of inputs: random ones of increasing size, then the test suite
    #[arg(long, value_name = "K", default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
    cases: u32,

    /// The solution's timeout for one input
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_seconds)]
    timeout: Duration,

    /// The time limit for shrinking
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    shrink_time: Duration,

    /// Save the failing input to FILE
    #[arg(short, long, value_name = "FILE", default_value = "failure.in")]
    output: PathBuf,

    #[command(flatten)]
    task: TaskOptions,

    /// The solution, which reads a contest file on standard input and prints the answer
    #[arg(last = true, required = true, help_heading = None)]
    command: Vec<OsString>,
}

pub(crate) fn run(options: &StressOptions) -> Result<()> {
    let limits = Limits::new(&options.task)?;
    let judge = Judge::new(&options.task, &limits)?;
    let solution = Program::new(&options.command, options.timeout)?;
    let test_position = |position: &Position| judge.test_solution(&solution, position);
    signals::install_handlers()?;

    let (case_count, seed) = (options.cases as usize, options.task.seed);
    let mut suite = task::list_suite(&limits, seed);
    let full_suite_len = suite.len();
    suite.truncate(case_count / 2);
    let random_count = case_count - suite.len();
    let cases = cases::sample_cases(&limits, random_count as u64, seed).chain(suite.clone());

    let progress = create_progress_bar("testing", case_count as u64);
    let mut unplanted_names = Vec::new();
    for (index, case) in cases.enumerate() {
        let generated = case.generate()?;
        let position = generated.input.to_position()?;
        let failure = test_position(&position)
            .with_context(|| format!("cannot judge `{}`", generated.command))?;
        if let Some(failure) = failure {
            drop(progress);
            println!("Failed on: {}", generated.command);
            return shrink_and_report(options, &limits, &test_position, position, failure);
        }
        if index >= random_count && generated.is_unplanted {
            unplanted_names.push(case.name);
        }
        progress.inc(1);
    }
    drop(progress);
    task::print_notes(&suite, &unplanted_names);
    if suite.len() < full_suite_len {
        eprintln!(
            "note: ran only {} of the suite's {full_suite_len} cases; --cases {} includes all",
            suite.len(),
            2 * full_suite_len
        );
    }
    println!("Passed {}.", format_count(case_count as u64, "case"));
    Ok(())
}

/// Always returns an error, since the solution has failed.
fn shrink_and_report(
    options: &StressOptions,
    limits: &Limits,
    test_position: &dyn Fn(&Position) -> Result<Option<Failure>>,
    mut position: Position,
    mut failure: Failure,
) -> Result<()> {
    let start_time = Instant::now();
    let old_size = describe_size(&position);
    let has_time = || start_time.elapsed() < options.shrink_time;
    let stop_reason = shrink_position(&mut position, limits, has_time, |candidate| {
        match test_position(candidate)? {
            // A failure of another kind may come from another bug.
            Some(new_failure) if new_failure.is_same_kind(&failure) => failure = new_failure,
            _ => return Ok(false),
        }
        Ok(true)
    });

    // The smallest input so far is saved even after an interrupt.
    let (input, path) = (
        position.format_contest(limits.sections),
        options.output.display(),
    );
    files::write_bytes(&options.output, input.as_bytes())?;
    match describe_size(&position) {
        size if size == old_size => {
            println!("Smallest failing input found: {size}, saved as {path}")
        }
        size => println!("Shrunk from {old_size} to {size}, saved as {path}"),
    }
    if let Ok(StopReason::Timeout) = stop_reason {
        println!(
            "Shrinking timed out after {:?}; a longer --shrink-time may give a smaller input.",
            options.shrink_time
        );
    }
    if input.len() <= MAX_PRINTED_BYTES {
        println!("\n{input}");
    }
    println!("{failure}");
    stop_reason.context("shrinking stopped early")?;
    bail!("the solution failed on {path}")
}

fn describe_size(position: &Position) -> String {
    let nodes = format_count(position.node_count(), "node");
    match position {
        Position::Graph(_) => format!(
            "{nodes} and {}",
            format_count(position.edge_count(), "edge")
        ),
        Position::Tree(_) => nodes,
    }
}
