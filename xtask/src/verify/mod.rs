//! `verify`: regenerates the large cases, and checks the reference solver or `grundy` on them.

mod case;
mod manifest;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use self::case::LargeCase;
use self::manifest::Manifest;
use crate::messages::format_count;
use crate::workspace::{self, SimdLevel};

#[derive(Debug, Args)]
pub(crate) struct VerifyOptions {
    /// The cases to check [default: all]
    names: Vec<String>,

    /// Keep the generated files, as DIR/NAME.txt
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Check grundy instead of the reference solver: its answer, and its table of values for each
    /// method, on one thread and on all
    #[arg(long)]
    product: bool,

    /// The methods that --product checks
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "auto,levels,search",
        requires = "product"
    )]
    methods: Vec<String>,

    /// Make --product check this executable instead of building grundy
    #[arg(long, value_name = "PATH", requires = "product")]
    grundy: Option<PathBuf>,

    /// Record the hashes and the reference solver's answers instead of checking them
    #[arg(long, conflicts_with = "product")]
    update: bool,

    /// Use this manifest instead of fixtures/large.toml
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
}

pub(crate) fn run(options: &VerifyOptions) -> Result<()> {
    let default_path = workspace::get_root().join("fixtures/large.toml");
    let path = options.manifest.as_ref().unwrap_or(&default_path);
    let mut manifest = Manifest::read(path)?;
    for name in &options.names {
        let is_known = manifest.entries.iter().any(|entry| entry.name == *name);
        ensure!(is_known, "{} has no case `{name}`", path.display());
    }
    let grundy = match options.product {
        true => Some(workspace::locate_grundy(
            options.grundy.as_deref(),
            SimdLevel::Native,
        )?),
        false => None,
    };

    let mut failure_count = 0;
    for entry in &mut manifest.entries {
        if !options.names.is_empty() && !options.names.contains(&entry.name) {
            continue;
        }
        let temporary_directory = tempfile::tempdir()?;
        let directory = options
            .output
            .as_deref()
            .unwrap_or(temporary_directory.path());
        let case = LargeCase::generate(entry, directory)?;
        if options.update {
            let new_entry = case.compute_entry()?;
            let status = if new_entry == *entry { "ok" } else { "updated" };
            println!("{status:8} {}", entry.name);
            *entry = new_entry;
            continue;
        }
        let mismatches = match &grundy {
            Some(grundy) => case.check_product(grundy, &options.methods)?,
            None => case.check_reference()?,
        };
        let status = if mismatches.is_empty() {
            "ok"
        } else {
            "MISMATCH"
        };
        println!("{status:8} {}", entry.name);
        mismatches.iter().for_each(|line| println!("  {line}"));
        failure_count += u64::from(!mismatches.is_empty());
    }
    if options.update {
        manifest.write(path)?;
    }
    let cases = format_count(failure_count, "case");
    ensure!(
        failure_count == 0,
        "{cases} did not match {}",
        path.display()
    );
    Ok(())
}
