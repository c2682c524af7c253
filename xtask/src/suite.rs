//! `gen suite`: writes a test suite within a task's limits.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use itertools::Itertools;

use crate::game::get_cli_name;
use crate::generate::write_input;
use crate::messages::create_progress_bar;
use crate::task::{self, Judge, Limits, TaskOptions, TestCase};
use crate::{files, signals};

const CASE_EXTENSIONS: [&str; 3] = ["in", "out", "ans"];
const SAMPLE_DIRECTORY: &str = "data/sample";
const SECRET_DIRECTORY: &str = "data/secret";

#[derive(Debug, Args)]
pub(crate) struct SuiteOptions {
    /// The output directory; it must hold no cases other than those that this suite replaces
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The paths of the files within DIR
    #[arg(long, default_value = "flat")]
    layout: Layout,

    #[command(flatten)]
    task: TaskOptions,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Layout {
    /// NAME.in and NAME.out
    Flat,
    /// For Kattis and DOMjudge: NAME.in and NAME.ans, in data/sample and data/secret
    #[value(alias = "domjudge")]
    Kattis,
}

impl Layout {
    /// Returns the relative paths of the input and the answer of `case`.
    fn get_paths(self, number: usize, case: &TestCase) -> [PathBuf; 2] {
        let (directory, answer_extension) = match self {
            Self::Flat => ("", "out"),
            Self::Kattis if case.name.starts_with("small-") => (SAMPLE_DIRECTORY, "ans"),
            Self::Kattis => (SECRET_DIRECTORY, "ans"),
        };
        let stem = Path::new(directory).join(format!("{number:02}-{}", case.name));
        ["in", answer_extension].map(|extension| stem.with_extension(extension))
    }
}

pub(crate) fn run(options: &SuiteOptions) -> Result<()> {
    let limits = Limits::new(&options.task)?;
    let judge = Judge::new(&options.task, &limits)?;
    let (cases, directory) = (
        task::list_suite(&limits, options.task.seed),
        &options.output,
    );
    let paths = (1..)
        .zip(&cases)
        .map(|(number, case)| options.layout.get_paths(number, case));
    let paths = paths.collect_vec();
    reject_other_cases(directory, paths.as_flattened())?;

    // The files are moved out of `staging` only when all are complete.
    signals::install_handlers()?;
    let staging = fs::create_dir_all(directory).and_then(|()| tempfile::tempdir_in(directory));
    let staging = staging.with_context(|| format!("cannot write to {}", directory.display()))?;
    let progress = create_progress_bar("generating", cases.len() as u64);
    let mut unplanted_names = Vec::new();
    for (case, [input_path, answer_path]) in cases.iter().zip(&paths) {
        let generated = case.generate()?;
        let mut input = Vec::new();
        write_input(&generated.input, &mut input)?;
        let answer = judge.compute_answer(&generated.input.to_position()?, &input);
        let answer = answer.with_context(|| format!("cannot solve `{}`", generated.command))?;
        files::write_bytes(&staging.path().join(input_path), &input)?;
        files::write_bytes(&staging.path().join(answer_path), &answer)?;
        unplanted_names.extend(generated.is_unplanted.then_some(case.name));
        signals::check_interrupt()?;
        progress.inc(1);
    }
    drop(progress);
    for path in paths.as_flattened() {
        files::move_file(&staging.path().join(path), &directory.join(path))?;
    }

    task::print_notes(&cases, &unplanted_names);
    println!(
        "Wrote {} cases to {}. Validate an input with:",
        cases.len(),
        directory.display()
    );
    println!(
        "grundy {} check --strict {limits}",
        get_cli_name(limits.game)
    );
    Ok(())
}

/// A judge runs every case that it finds, and a stale one may violate the new limits.
fn reject_other_cases(directory: &Path, new_paths: &[PathBuf]) -> Result<()> {
    let mut paths = list_entries(directory)?;
    let mut stack = vec![
        directory.join(SAMPLE_DIRECTORY),
        directory.join(SECRET_DIRECTORY),
    ];
    while let Some(path) = stack.pop() {
        stack.extend(list_entries(&path)?);
        paths.push(path);
    }
    paths.retain(|path| {
        CASE_EXTENSIONS
            .iter()
            .any(|extension| path.extension() == Some(extension.as_ref()))
            && !new_paths
                .iter()
                .any(|new_path| directory.join(new_path) == *path)
    });
    let examples = paths.iter().sorted().take(3).map(|path| path.display());
    ensure!(
        paths.is_empty(),
        "{} holds cases that this suite would not replace, such as {}; move them, or choose \
         another directory",
        directory.display(),
        examples.format(", ")
    );
    Ok(())
}

/// Returns no entries if `path` is not a directory.
fn list_entries(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(Vec::new());
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map_ok(|entry| entry.path()).collect());
    entries.with_context(|| format!("cannot read {}", path.display()))
}
