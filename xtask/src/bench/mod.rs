//! `bench`: times whole processes of `grundy` and other solvers, and checks every answer.

mod answer;
mod baseline;
mod case;
mod catalog;
mod chart;
mod data;
mod harness;
mod measure;
mod options;
mod peer;
mod report;
mod select;
mod series;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use tempfile::TempDir;

use self::baseline::Baseline;
use self::case::{Case, Workload};
use self::data::DataCache;
use self::harness::Harness;
pub(crate) use self::options::BenchOptions;
use crate::{files, workspace};

pub(crate) fn run(options: &BenchOptions) -> Result<()> {
    let groups = select::select_groups(&options.cases)?;
    select::check_scopes(&options.peers)?;
    let harness = create_harness(options, &groups.concat())?;

    // An error affects only its own row or cell, so that the other measurements are not lost.
    let (mut rows, mut errors) = (Vec::new(), Vec::new());
    for group in groups {
        let first_row = rows.len();
        for case in group {
            eprintln!("timing {}", case.name);
            match harness.run_case(&case) {
                Ok(row) => rows.push(row),
                Err(error) => errors.push(format!("{}: {error:#}", case.name)),
            }
        }
        if rows.len() > first_row {
            println!("{}", report::format_report(&rows[first_row..]));
        }
    }
    for row in &rows {
        for (heading, stats) in &row.peers {
            if let Err(error) = stats {
                errors.push(format!("{}, {heading}: {error:#}", row.name));
            }
        }
    }
    ensure!(
        errors.is_empty(),
        "some runs failed\n  {}",
        errors.join("\n  ")
    );

    if let Some(path) = &options.chart {
        let chart = chart::draw_chart(&rows)
            .context("--chart needs a case with a baseline, a peer or a control")?;
        files::write_bytes(path, format!("{chart}\n").as_bytes())?;
    }
    Ok(())
}

fn create_harness<'a>(options: &'a BenchOptions, cases: &[Case]) -> Result<Harness<'a>> {
    let default_directory =
        workspace::get_target_directory().join(format!("bench-data/{}", options.size.as_u64()));
    let data = DataCache {
        directory: options.data.clone().unwrap_or(default_directory),
        size: options.size,
        grundy: workspace::locate_grundy(options.grundy.as_deref(), options.vectors)?,
    };
    let baseline_directory = compile_baselines(options, cases).inspect_err(|error| {
        eprintln!(
            "note: skipping the baselines, which need the C++ compiler `c++` or the one in CXX\n  \
             {error:#}"
        );
    });
    let has_heap_case = cases
        .iter()
        .any(|case| matches!(case.workload, Workload::Heap(_)));
    Ok(Harness {
        options,
        data,
        baseline_directory: baseline_directory.ok(),
        ogsolve: has_heap_case
            .then(|| peer::find_ogsolve(&options.peers))
            .flatten(),
    })
}

/// Compiles only the baselines that `cases` use.
fn compile_baselines(options: &BenchOptions, cases: &[Case]) -> Result<TempDir> {
    let mut baselines = Vec::new();
    for job in cases.iter().filter_map(Case::get_peer_job) {
        baselines.extend(Baseline::find(
            &job.file.to_spec(options.size)?,
            job.question,
        ));
    }
    let directory = TempDir::new()?;
    for baseline in baselines.iter().unique_by(|baseline| baseline.name) {
        baseline.compile(directory.path(), options.vectors)?;
    }
    Ok(directory)
}
