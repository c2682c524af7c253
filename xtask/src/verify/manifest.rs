//! The list of large cases, each stored as its arguments, hashes and answer.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::files;

const HEADER: &str = "\
# Inputs too large to commit: the arguments of `cargo xtask gen`, the file's hash, its answer, and
# for a graph the hash of its table of values. `cargo xtask verify` rebuilds and checks them. To add
# one, give its name and arguments, and run `cargo xtask verify --update NAME`.
";

#[derive(Debug, Deserialize, Serialize)]
pub(super) struct Manifest {
    #[serde(rename = "case")]
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) arguments: String,
    #[serde(default)]
    pub(super) sha256: String,
    #[serde(default)]
    pub(super) answer: u64,
    pub(super) values_sha256: Option<String>,
}

impl Manifest {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let context = || format!("cannot read {}", path.display());
        toml::from_str(&fs::read_to_string(path).with_context(context)?).with_context(context)
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let entries = toml::to_string(self)?;
        files::write_bytes(path, format!("{HEADER}\n{entries}").as_bytes())
    }
}
