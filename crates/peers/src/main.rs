//! Times the grundy libraries against `graph_builder`, `petgraph` and plain loops.

mod heaps;
mod loading;
mod solving;
mod timing;

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, bail};

const DEFAULT_ROUND_COUNT: usize = 5;
const USAGE: &str = "usage: grundy-peers (load CONTEST_FILE | solve CONTEST_FILE | heaps) [ROUNDS]";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args[..] {
        [job, rest @ ..] if job == "heaps" => heaps::compare(parse_round_count(rest)?),
        [job, path, rest @ ..] => {
            let compare = match job.as_str() {
                "load" => loading::compare,
                "solve" => solving::compare,
                _ => bail!(USAGE),
            };
            compare(Path::new(path), parse_round_count(rest)?).with_context(|| path.clone())
        }
        _ => bail!(USAGE),
    }
}

fn parse_round_count(args: &[String]) -> Result<usize> {
    match args {
        [] => Ok(DEFAULT_ROUND_COUNT),
        [round_count] => Ok(round_count.parse::<NonZeroUsize>().context(USAGE)?.get()),
        _ => bail!(USAGE),
    }
}
