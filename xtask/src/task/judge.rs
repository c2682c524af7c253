//! Computes a task's expected answers, and judges a solution's output against them.

use std::fs;
use std::{fmt, mem};

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::limits::Limits;
use super::options::TaskOptions;
use super::program::{MAX_QUOTED_CHARS, Outcome, Program};
use crate::position::Position;
use crate::reference;
use crate::sections::Sections;

/// The output limit of `--reference` and `--checker`.
const MAX_ANSWER_BYTES: u64 = 1 << 30;
/// A solution is killed once its output exceeds the answer's length by this much.
const MAX_EXCESS_BYTES: u64 = 64 << 20;
/// A report skips a longer common prefix of the two outputs.
const MAX_QUOTED_PREFIX_TOKENS: usize = 10;
/// The exit codes with which testlib rejects an output: wrong answer, presentation error, trailing
/// data, partial score and unexpected end of file. Any other failure is the checker's own.
const REJECTION_CODES: [i32; 5] = [1, 2, 4, 7, 8];

pub(crate) struct Judge {
    /// `None` for the built-in reference solver.
    reference: Option<Program>,
    /// `None` to compare tokens.
    checker: Option<Program>,
    sections: Sections,
}

/// A run of a solution that was not accepted.
pub(crate) struct Failure {
    answer: Vec<u8>,
    outcome: Outcome,
    checker_message: Option<String>,
}

impl Judge {
    pub(crate) fn new(options: &TaskOptions, limits: &Limits) -> Result<Self> {
        let parse_option = |name: &str, line: Option<&str>| {
            let program = line.map(|line| Program::parse(line, options.reference_timeout));
            program
                .transpose()
                .with_context(|| format!("invalid --{name}"))
        };
        Ok(Self {
            reference: parse_option("reference", options.reference.as_deref())?,
            checker: parse_option("checker", options.checker.as_deref())?,
            sections: limits.sections,
        })
    }

    /// Returns the expected output for `position`, whose contest file is `input`. Fails if the
    /// checker rejects it.
    pub(crate) fn compute_answer(&self, position: &Position, input: &[u8]) -> Result<Vec<u8>> {
        let answer = match &self.reference {
            None => reference::format_answer(position, self.sections)?.into(),
            Some(program) => match program.run(&[], input, MAX_ANSWER_BYTES)? {
                Outcome::Output(answer) => answer,
                outcome => bail!("--reference failed: {outcome}"),
            },
        };
        if let Some(message) = self.run_checker(input, &answer, &answer)? {
            bail!("--checker rejected the reference answer: {message}");
        }
        Ok(answer)
    }

    /// Runs `solution` on `position`. Returns `None` if it is accepted.
    pub(crate) fn test_solution(
        &self,
        solution: &Program,
        position: &Position,
    ) -> Result<Option<Failure>> {
        let input = position.format_contest(self.sections).into_bytes();
        let answer = self.compute_answer(position, &input)?;
        let outcome = solution.run(&[], &input, answer.len() as u64 + MAX_EXCESS_BYTES)?;
        let mut checker_message = None;
        if let Outcome::Output(output) = &outcome {
            checker_message = self.run_checker(&input, output, &answer)?;
            let is_accepted = match self.checker {
                Some(_) => checker_message.is_none(),
                None => split_tokens(output).eq(split_tokens(&answer)),
            };
            if is_accepted {
                return Ok(None);
            }
        }
        Ok(Some(Failure {
            answer,
            outcome,
            checker_message,
        }))
    }

    /// Returns the checker's message if there is a checker and it rejects `output`.
    fn run_checker(&self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<Option<String>> {
        let Some(checker) = &self.checker else {
            return Ok(None);
        };
        let directory = tempfile::tempdir()?;
        let paths = ["input", "output", "answer"].map(|name| directory.path().join(name));
        for (path, contents) in paths.iter().zip([input, output, answer]) {
            fs::write(path, contents)?;
        }
        match checker.run(&paths, &[], MAX_ANSWER_BYTES)? {
            Outcome::Output(_) => Ok(None),
            Outcome::Crash { status, message }
                if REJECTION_CODES.map(Some).contains(&status.code()) =>
            {
                Ok(Some(if message.is_empty() {
                    status.to_string()
                } else {
                    message
                }))
            }
            outcome => bail!("--checker failed: {outcome}"),
        }
    }
}

impl Failure {
    /// Returns true if both are wrong answers, both are crashes, and so on.
    pub(crate) fn is_same_kind(&self, other: &Self) -> bool {
        mem::discriminant(&self.outcome) == mem::discriminant(&other.outcome)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome::Output(output) = &self.outcome else {
            return write!(
                f,
                "Expected: {}\nReceived: {}",
                quote_tokens(&self.answer, 0),
                self.outcome
            );
        };
        let pairs = split_tokens(output).zip(split_tokens(&self.answer));
        let mut skipped = pairs.take_while(|(left, right)| left == right).count();
        if skipped > MAX_QUOTED_PREFIX_TOKENS {
            writeln!(f, "After {skipped} matching tokens:")?;
        } else {
            skipped = 0;
        }
        writeln!(f, "Expected: {}", quote_tokens(&self.answer, skipped))?;
        write!(f, "Received: {}", quote_tokens(output, skipped))?;
        match &self.checker_message {
            Some(message) => write!(f, "\nChecker: {message}"),
            None => Ok(()),
        }
    }
}

fn split_tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

fn quote_tokens(text: &[u8], skipped: usize) -> String {
    let tokens = split_tokens(text).skip(skipped).take(MAX_QUOTED_CHARS);
    match tokens.map(String::from_utf8_lossy).join(" ") {
        text if text.is_empty() => "no output".into(),
        text => text.escape_debug().take(MAX_QUOTED_CHARS).collect(),
    }
}
