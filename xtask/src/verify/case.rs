//! One large case on disk, and the results of the reference solver and `grundy` on it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use digest_io::IoWrapper;
use itertools::{Itertools, iproduct};
use sha2::{Digest, Sha256};

use super::manifest::Entry;
use crate::files::write_atomically;
use crate::game::{Game, Question};
use crate::generate::{self, Format, Input};
use crate::workspace::run_command;

pub(super) struct LargeCase<'a> {
    entry: &'a Entry,
    input: Input,
    path: PathBuf,
    /// `None` if the input file holds the counts.
    stones_path: Option<PathBuf>,
}

impl<'a> LargeCase<'a> {
    /// Writes `NAME.txt` to `directory`, and `NAME.stones` if the input has no counts.
    pub(super) fn generate(entry: &'a Entry, directory: &Path) -> Result<Self> {
        let input = Input::from_args(&entry.arguments)?;
        let path = directory.join(format!("{}.txt", entry.name));
        write_atomically(&path, |file| generate::write_input(&input, file))?;
        let stones_path = (!input.spec.has_counts()).then(|| path.with_extension("stones"));
        if let Some(path) = &stones_path {
            write_atomically(path, |file| generate::write_stones(&input, file))?;
        }
        Ok(Self {
            entry,
            input,
            path,
            stones_path,
        })
    }

    /// Recomputes the manifest entry with the reference solver.
    pub(super) fn compute_entry(&self) -> Result<Entry> {
        let mut entry = self.entry.clone();
        entry.sha256 = compute_sha256(File::open(&self.path)?)?;
        entry.answer = self.run_reference(Question::Count)?.trim().parse()?;
        entry.values_sha256 = match self.input.spec.shape.game() {
            Game::Graph => Some(compute_sha256(
                self.run_reference(Question::Values)?.as_bytes(),
            )?),
            Game::Tree => None,
        };
        Ok(entry)
    }

    /// Lists the differences between the manifest and the reference solver.
    pub(super) fn check_reference(&self) -> Result<Vec<String>> {
        let (actual, expected) = (self.compute_entry()?, self.entry);
        let get_values_hash = |entry: &Entry| entry.values_sha256.clone().unwrap_or_default();
        let mismatches = [
            describe_mismatch("file hash", &actual.sha256, &expected.sha256),
            describe_mismatch(
                "answer",
                &actual.answer.to_string(),
                &expected.answer.to_string(),
            ),
            describe_mismatch(
                "values hash",
                &get_values_hash(&actual),
                &get_values_hash(expected),
            ),
        ];
        Ok(mismatches.into_iter().flatten().collect())
    }

    /// Lists the differences between the manifest and `grundy`. A failed run is one more entry, so
    /// that it does not hide the results of the other runs.
    pub(super) fn check_product(&self, grundy: &Path, methods: &[String]) -> Result<Vec<String>> {
        let spec = &self.input.spec;
        let hash = compute_sha256(File::open(&self.path)?)?;
        let mut mismatches =
            Vec::from_iter(describe_mismatch("file hash", &hash, &self.entry.sha256));

        let mut command = self.create_command(grundy, Question::Count);
        if let Some(path) = &self.stones_path {
            command.arg("--stones").arg(path);
        }
        mismatches.extend(match run_command(&mut command) {
            Ok(answer) => {
                describe_mismatch("answer", answer.trim(), &self.entry.answer.to_string())
            }
            Err(error) => Some(format!("answer: {error:#}")),
        });
        if spec.shape.game() == Game::Tree {
            return Ok(mismatches);
        }

        let mut methods = methods
            .iter()
            .map(|name| format!(" --method {name}"))
            .collect_vec();
        // `--method` does not apply to cycles or sums.
        if spec.has_cycles() || spec.format() == Format::Sums {
            methods = vec![String::new()];
        }
        for (method, threads) in iproduct!(methods, [" --threads 1", ""]) {
            if let Err(error) = self.check_values(grundy, &format!("{method}{threads}")) {
                mismatches.push(format!("values{method}{threads}: {error:#}"));
            }
        }
        Ok(mismatches)
    }

    /// Fails with the first wrong line unless `grundy graph values` prints the recorded table.
    fn check_values(&self, grundy: &Path, args: &str) -> Result<()> {
        let mut command = self.create_command(grundy, Question::Values);
        let table = run_command(command.args(args.split_whitespace()))?;
        if Some(compute_sha256(table.as_bytes())?) == self.entry.values_sha256 {
            return Ok(());
        }
        let expected_table = self.run_reference(Question::Values)?;
        let lines = table
            .split_inclusive('\n')
            .zip_longest(expected_table.split_inclusive('\n'));
        for (number, pair) in (1..).zip(lines) {
            let (actual, expected) = pair.or_default();
            if actual != expected {
                bail!("line {number} is {actual:?}, expected {expected:?}");
            }
        }
        bail!("the table matches the reference solver, but not the manifest's values_sha256")
    }

    fn run_reference(&self, question: Question) -> Result<String> {
        let mut output = Vec::new();
        generate::write_answer(&self.input, question, &mut output)?;
        Ok(String::from_utf8(output)?)
    }

    fn create_command(&self, grundy: &Path, question: Question) -> Command {
        let mut command = Command::new(grundy);
        command.args(self.input.spec.get_grundy_args(question));
        command.arg(&self.path);
        command
    }
}

fn describe_mismatch(name: &str, actual: &str, expected: &str) -> Option<String> {
    (actual != expected).then(|| format!("{name} is {actual:?}, expected {expected:?}"))
}

fn compute_sha256(mut reader: impl Read) -> Result<String> {
    let mut hasher = IoWrapper(Sha256::new());
    io::copy(&mut reader, &mut hasher)?;
    Ok(format!("{:02x}", hasher.0.finalize().iter().format("")))
}
