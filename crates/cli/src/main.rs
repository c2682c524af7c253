//! The `grundy` command: arguments in, answers out. The games and the file formats are libraries.

mod args;
mod dot;
mod fatal;
mod graph;
mod heap;
mod input;
mod integrity;
mod memory;
mod message;
mod origin;
mod output;
mod position;
mod progress;
mod threads;
mod tree;
mod usage;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use args::{Cli, Command};
use output::Output;

fn main() -> ExitCode {
    fatal::install_handlers();
    let result = match Cli::try_parse().map(|cli| cli.command) {
        Ok(Command::Graph(command)) => graph::run(&command),
        Ok(Command::Tree(command)) => tree::run(&command),
        Ok(Command::Heap(command)) => heap::run(&command),
        Ok(Command::Completions { shell }) => print_completions(shell),
        Err(error) if error.use_stderr() => error.exit(),
        // `print` would ignore a standard output that is not open for writing.
        Err(help) => (Output::stdout().flush().and_then(|()| help.print())).map_err(Into::into),
    };
    progress::stop_bar();
    result.map_or_else(report_error, |()| ExitCode::SUCCESS)
}

fn print_completions(shell: Shell) -> Result<()> {
    // The generator panics on a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "grundy", &mut script);
    let mut output = Output::stdout();
    output.write_all(&script)?;
    Ok(output.commit()?)
}

fn report_error(error: anyhow::Error) -> ExitCode {
    let kind = error.downcast_ref().map(io::Error::kind);
    if kind == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // An input that has changed is the cause of whatever went wrong after that.
    let error = integrity::check_unchanged().map_or_else(Into::into, |()| error);
    // If standard error fails too, only the exit status reports the error.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<usage::UsageError>() {
        2
    } else {
        1
    })
}
