//! Stress data, benchmarks and reference solvers for `grundy`. Run as `cargo xtask`.

mod bench;
mod bisect;
mod files;
mod game;
mod generate;
mod interval;
mod messages;
mod position;
mod random;
mod reference;
mod sections;
mod signals;
mod stress;
mod suite;
mod task;
mod verify;
mod workspace;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::game::{Game, Toward};
use crate::sections::Sections;

/// Stress data, benchmarks and reference solvers for grundy
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Cli {
    /// Generate one input of any size, or a test suite
    #[command(args_conflicts_with_subcommands = true, arg_required_else_help = true)]
    Gen {
        #[command(subcommand)]
        suite: Option<GenCommand>,

        #[command(flatten)]
        options: Box<generate::GenOptions>,
    },
    /// Print the reference solver's answer to the contest file on standard input
    Solve(SolveOptions),
    /// Test a solution on generated inputs, and shrink the first one that it fails on
    Stress(stress::StressOptions),
    /// Regenerate the large cases of fixtures/large.toml, and check their hashes and answers
    Verify(verify::VerifyOptions),
    /// Time grundy against C++ baselines and other programs
    Bench(bench::BenchOptions),
}

#[derive(Debug, Subcommand)]
enum GenCommand {
    /// Write a test suite of inputs and answers within a task's limits
    Suite(suite::SuiteOptions),
}

#[derive(Debug, Args)]
struct SolveOptions {
    /// The game that the file describes
    game: Game,

    /// The direction in which stones move on a tree [default: leaves]
    #[arg(long)]
    toward: Option<Toward>,

    #[arg(long, value_name = "LIST", help = Sections::HELP)]
    sections: Option<Sections>,
}

fn main() -> ExitCode {
    let result = match Cli::parse() {
        Cli::Gen { suite, options } => match suite {
            Some(GenCommand::Suite(options)) => suite::run(&options),
            None => generate::run(&options),
        },
        Cli::Solve(options) => solve_stdin(&options),
        Cli::Stress(options) => stress::run(&options),
        Cli::Verify(options) => verify::run(&options),
        Cli::Bench(options) => bench::run(&options),
    };
    match result {
        Err(error) if !is_broken_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn solve_stdin(options: &SolveOptions) -> Result<()> {
    let toward = options.game.resolve_toward(options.toward)?;
    let sections = Sections::resolve(options.game, options.sections)?;
    let position = reference::parse_contest(options.game, toward, sections, io::stdin().lock())?;
    let answer = reference::format_answer(&position, sections)?;
    Ok(io::stdout().write_all(answer.as_bytes())?)
}

/// A reader that exits early, as in `gen ... | head`, is not an error.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref()
        .is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
}
