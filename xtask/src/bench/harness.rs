//! Runs one case: its programs alternate, and every answer is checked.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::answer::{Answer, OutputKind};
use super::baseline::Baseline;
use super::case::{Case, Encoding, HeapJob, Job, Workload};
use super::data::{DataCache, read_first_node};
use super::measure::{self, InputMode, Invocation};
use super::options::BenchOptions;
use super::peer::{BASELINE, OGSOLVE, Peer};
use super::report::Row;
use super::series::{Series, compute_median};
use crate::game::{Question, get_cli_name};

pub(super) struct Harness<'a> {
    pub(super) options: &'a BenchOptions,
    pub(super) data: DataCache,
    /// Holds the compiled baselines. `None` if they could not be compiled.
    pub(super) baseline_directory: Option<TempDir>,
    pub(super) ogsolve: Option<Peer>,
}

/// The programs of one case.
struct Plan {
    grundy: Invocation,
    /// What `grundy` printed in an untimed run.
    answer: Answer,
    /// False if nothing confirms `answer`.
    is_checked: bool,
    control: Option<Invocation>,
    /// The other programs, each with its column heading.
    peers: Vec<(String, Invocation)>,
}

impl Harness<'_> {
    /// Fails if `grundy` fails or gives a wrong answer. The error of a peer is stored in the row.
    pub(super) fn run_case(&self, case: &Case) -> Result<Row> {
        let plan = match case.workload {
            Workload::File {
                job,
                control,
                has_peers,
            } => self.plan_file_job(job, control, has_peers)?,
            Workload::Heap(job) => self.plan_heap_job(job)?,
        };
        let has_number_control = plan
            .control
            .as_ref()
            .is_some_and(|control| control.output_kind == OutputKind::Number);
        let mut grundy = Series::new(plan.grundy);
        let mut control = plan.control.map(Series::new);
        let (headings, mut peers): (Vec<_>, Vec<_>) = plan
            .peers
            .into_iter()
            .map(|(heading, peer)| (heading, Series::new(peer)))
            .unzip();

        let mut read_times = Vec::new();
        for _ in 0..self.options.runs {
            if let Some(path) = grundy.invocation.input_path() {
                self.prepare_page_cache(path)?;
                read_times.push(measure::measure_read_time(path)?);
            }
            for series in [&mut grundy]
                .into_iter()
                .chain(&mut control)
                .chain(&mut peers)
            {
                if let Some(path) = series.invocation.input_path() {
                    self.prepare_page_cache(path)?;
                }
                series.add_sample(self.options.warm_up);
            }
        }
        let peer_stats = peers
            .into_iter()
            .map(|peer| peer.into_stats(Some(plan.answer)));
        Ok(Row {
            name: case.name,
            answer: plan.answer.number,
            is_checked: plan.is_checked,
            has_line_rate: has_number_control && plan.answer.table_hash.is_some(),
            read_time: (!read_times.is_empty()).then(|| compute_median(read_times)),
            grundy: grundy.into_stats(None)?,
            control: control.map(|series| series.into_stats(None)).transpose()?,
            peers: headings.into_iter().zip(peer_stats).collect(),
        })
    }

    fn plan_heap_job(&self, job: HeapJob) -> Result<Plan> {
        let heap = job.heap.to_string();
        let mut grundy = Invocation {
            name: "grundy".into(),
            argv: vec![self.data.grundy.clone().into()],
            input: None,
            output_kind: OutputKind::HeapRow,
        };
        grundy
            .argv
            .extend(["heap", "values", job.rule, "--heaps", &heap].map(OsString::from));
        let (answer, expected) = (grundy.run_untimed()?, job.expected_value);
        ensure!(
            answer.number == expected,
            "answered {answer}, expected {expected}"
        );

        let mut peers = Vec::new();
        if let (Some(ogsolve), Some(method)) = (&self.ogsolve, job.ogsolve_method) {
            let mut argv = ogsolve.argv.clone();
            argv.extend([job.rule, "-n", &heap, "-m", method].map(OsString::from));
            let invocation = Invocation {
                name: OGSOLVE.into(),
                argv,
                input: None,
                output_kind: OutputKind::OgsolveReport,
            };
            peers.push((OGSOLVE.into(), invocation));
        }
        Ok(Plan {
            grundy,
            answer,
            is_checked: true,
            control: None,
            peers,
        })
    }

    fn plan_file_job(&self, job: Job, control: Option<Job>, has_peers: bool) -> Result<Plan> {
        let mut grundy = self.create_invocation(job)?;
        let peers = if has_peers {
            self.list_peers(job)?
        } else {
            Vec::new()
        };
        let mut untimed = grundy.clone();
        if job.question == Question::Count && !job.file.to_spec(self.data.size)?.has_counts() {
            // The timed runs have one stone, so that they measure only the input file.
            let stones_path = self.data.prepare_stones(job.file)?;
            grundy
                .argv
                .extend(["--stone".into(), read_first_node(&stones_path)?.into()]);
            untimed.argv.extend(["--stones".into(), stones_path.into()]);
        }
        let answer = untimed.run_untimed()?;
        let is_checked = !peers.is_empty() || self.check_answer(job, control, answer)?;
        let control = control.map(|job| self.create_invocation(job)).transpose()?;
        Ok(Plan {
            grundy,
            answer,
            is_checked,
            control,
            peers,
        })
    }

    /// Compares `answer` with that of the control or the reference solver. Returns false if neither
    /// is available.
    fn check_answer(&self, job: Job, control: Option<Job>, answer: Answer) -> Result<bool> {
        // An edge list omits isolated nodes, which changes the count.
        let has_same_count = |control: &Job| {
            control.file.name == job.file.name
                && [control.question, job.question] == [Question::Count; 2]
                && !matches!(job.file.encoding, Encoding::Format { .. })
        };
        if let Some(control) = control.filter(has_same_count) {
            // For `--list`, this compares the line count.
            let (actual, expected) = (
                answer.number,
                self.create_invocation(control)?.run_untimed()?.number,
            );
            ensure!(actual == expected, "answered {actual}, expected {expected}");
        } else if self.options.no_reference {
            return Ok(false);
        } else {
            let file = measure::open_buffered(&self.data.prepare_answer(job.file, job.question)?)?;
            let expected = Answer::read(file, get_output_kind(job))?;
            ensure!(answer == expected, "answered {answer}, expected {expected}");
        }
        Ok(true)
    }

    fn create_invocation(&self, job: Job) -> Result<Invocation> {
        let args = job
            .file
            .to_spec(self.data.size)?
            .get_grundy_args(job.question);
        let mut argv = vec![self.data.grundy.clone().into()];
        argv.extend(args.into_iter().map(OsString::from));
        argv.extend(job.args.split_whitespace().map(OsString::from));
        Ok(Invocation {
            name: job.format_label(),
            argv,
            input: Some((self.data.prepare_input(job.file)?, job.input_mode)),
            output_kind: get_output_kind(job),
        })
    }

    fn list_peers(&self, job: Job) -> Result<Vec<(String, Invocation)>> {
        let (spec, path) = (
            job.file.to_spec(self.data.size)?,
            self.data.prepare_input(job.file)?,
        );
        let input_mode = match job.input_mode {
            InputMode::Pipe => InputMode::Pipe,
            _ => InputMode::Redirect,
        };
        let create_peer = |heading: &str, name: &str, argv| {
            let (input, output_kind) = (Some((path.clone(), input_mode)), get_output_kind(job));
            (
                heading.to_owned(),
                Invocation {
                    name: name.into(),
                    argv,
                    input,
                    output_kind,
                },
            )
        };
        let is_contest_task = spec.has_default_layout() && job.question == Question::Count;
        let mut peers = Vec::new();
        for peer in &self.options.peers {
            if is_contest_task && peer.supports(job.file.name, spec.shape.game()) {
                peers.push(create_peer(&peer.name, &peer.name, peer.argv.clone()));
            }
        }
        let mut has_baseline = peers.iter().any(|(heading, _)| heading == BASELINE);
        if !has_baseline
            && let Some(directory) = &self.baseline_directory
            && let Some(baseline) = Baseline::find(&spec, job.question)
        {
            peers.insert(
                0,
                create_peer(BASELINE, baseline.name, baseline.get_argv(directory.path())),
            );
            has_baseline = true;
        }
        if is_contest_task
            && !self.options.no_reference
            && (self.options.reference || !has_baseline)
        {
            let game = get_cli_name(spec.shape.game());
            let argv = vec![env::current_exe()?.into(), "solve".into(), game.into()];
            peers.push(create_peer("reference", "reference", argv));
        }
        Ok(peers)
    }

    fn prepare_page_cache(&self, path: &Path) -> Result<()> {
        match self.options.cold {
            true => measure::evict_from_page_cache(path),
            false => measure::measure_read_time(path).map(drop),
        }
    }
}

fn get_output_kind(job: Job) -> OutputKind {
    match job.prints_table() {
        true => OutputKind::Table,
        false => OutputKind::Number,
    }
}
