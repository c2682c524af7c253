//! The command `gen SHAPE`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::answer::write_answer;
use super::input::Input;
use super::spec::InputSpec;
use super::validate::check_question;
use super::write::{write_input, write_stones};
use crate::files::write_atomically;
use crate::game::Question;

#[derive(Debug, Args)]
pub(crate) struct GenOptions {
    #[command(flatten)]
    spec: Option<InputSpec>,

    /// Write the input to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Also write the counts to FILE, for `grundy --stones`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    stones: Option<PathBuf>,

    /// Also write the reference solver's answer to FILE; this holds the position in memory
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    answer: Option<PathBuf>,

    /// What --answer contains
    #[arg(
        long,
        default_value = "count",
        requires = "answer",
        help_heading = "Output"
    )]
    question: Question,
}

pub(crate) fn run(options: &GenOptions) -> Result<()> {
    let spec = options.spec.clone().context("a SHAPE is required")?;
    if options.answer.is_some() {
        check_question(&spec, options.question)?;
    }
    let input = Input::new(spec)?;
    match &options.output {
        Some(path) => write_atomically(path, |file| write_input(&input, file))?,
        None => write_input(&input, &mut io::stdout())?,
    }
    if let Some(path) = &options.stones {
        write_atomically(path, |file| write_stones(&input, file))?;
    }
    if let Some(path) = &options.answer {
        write_atomically(path, |file| write_answer(&input, options.question, file))?;
    }
    Ok(())
}
