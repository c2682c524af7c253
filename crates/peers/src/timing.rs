//! Alternating timed runs, whose results must agree.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// One way to do a job. A run gives its time, and a result in a form that all ways share.
pub(crate) struct Candidate<'a, R> {
    pub(crate) name: &'static str,
    pub(crate) run: &'a dyn Fn() -> Result<(Duration, R)>,
}

/// Times `work` alone: checking and freeing its result is left to the caller.
pub(crate) fn measure<T>(work: impl FnOnce() -> Result<T>) -> Result<(Duration, T)> {
    let start = Instant::now();
    let result = work()?;
    Ok((start.elapsed(), result))
}

/// Prints each candidate's median time, and how many times faster than the first it is.
pub(crate) fn run_benchmark<R: PartialEq>(
    job: &str,
    round_count: usize,
    candidates: &[Candidate<'_, R>],
) -> Result<()> {
    let mut times = vec![Vec::new(); candidates.len()];
    let mut expected = None;
    for _ in 0..round_count {
        for (candidate, times) in candidates.iter().zip(&mut times) {
            let (time, result) = (candidate.run)()?;
            times.push(time.as_secs_f64());
            if let Some(expected) = &expected {
                let (one, other) = (candidates[0].name, candidate.name);
                ensure!(result == *expected, "{job}: {one} and {other} disagree");
            }
            expected = Some(result);
        }
    }

    println!(
        "{job:<44}{:>9}{:>9}{:>9}{:>7}",
        "median", "min", "max", "ratio"
    );
    let mut baseline = None;
    for (candidate, mut times) in candidates.iter().zip(times) {
        times.sort_by(f64::total_cmp);
        let median = times[round_count / 2].midpoint(times[(round_count - 1) / 2]);
        let ratio = *baseline.get_or_insert(median) / median;
        let (name, min, max) = (candidate.name, times[0], times[round_count - 1]);
        println!("  {name:<42}{median:>7.3} s{min:>7.3} s{max:>7.3} s{ratio:>7.2}");
    }
    Ok(())
}
