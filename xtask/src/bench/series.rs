//! The timed runs of one program in one case.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::answer::{Answer, OutputKind};
use super::measure::{Invocation, Sample};
use super::report::Stats;

pub(super) struct Series {
    pub(super) invocation: Invocation,
    /// The first error ends the series.
    samples: Result<Vec<Sample>>,
}

impl Series {
    pub(super) fn new(invocation: Invocation) -> Self {
        Self {
            invocation,
            samples: Ok(Vec::new()),
        }
    }

    /// With `warms_up`, an extra run precedes the one that is recorded.
    pub(super) fn add_sample(&mut self, warms_up: bool) {
        let Ok(samples) = &mut self.samples else {
            return;
        };
        let mut result = self.invocation.run_timed();
        if warms_up && result.is_ok() {
            result = self.invocation.run_timed();
        }
        match result {
            Ok(sample) => samples.push(sample),
            Err(error) => self.samples = Err(error),
        }
    }

    /// Fails unless every run gave `expected`, or without it, the same answer.
    pub(super) fn into_stats(self, expected: Option<Answer>) -> Result<Stats> {
        let samples = self.samples?;
        let mut answers: Vec<_> = samples.iter().filter_map(|sample| sample.answer).collect();
        if expected.is_some() && self.invocation.output_kind == OutputKind::Table {
            answers.push(self.invocation.run_untimed()?);
        }
        for &answer in &answers {
            let expected = expected.unwrap_or(answers[0]);
            ensure!(
                answer == expected,
                "answered {answer}, but grundy answered {expected}"
            );
        }
        let input_bytes = match self.invocation.input_path() {
            Some(path) => path.metadata()?.len(),
            None => 0,
        };
        let peaks = samples.iter().map(|sample| sample.peak_bytes);
        Ok(Stats {
            name: self.invocation.name,
            input_bytes,
            time: compute_median(samples.iter().map(|sample| sample.time).collect()),
            peak_bytes: peaks.max().unwrap_or(0),
        })
    }
}

pub(super) fn compute_median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}
