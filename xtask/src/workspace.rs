//! Paths in the checkout, and building `grundy`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

pub(crate) fn get_root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().expect("xtask is inside the workspace")
}

pub(crate) fn get_target_directory() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| get_root().join("target"), PathBuf::from)
}

/// The widest SIMD instruction set that a build may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum SimdLevel {
    /// All that this CPU supports
    #[default]
    Native,
    /// AVX2, even if this CPU supports AVX-512
    Avx2,
}

/// Returns `given_path`, or else builds `grundy` in release mode and returns its path.
pub(crate) fn locate_grundy(given_path: Option<&Path>, simd_level: SimdLevel) -> Result<PathBuf> {
    if let Some(path) = given_path {
        return Ok(path.into());
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    let mut target = get_target_directory();
    if simd_level == SimdLevel::Avx2 {
        // `fearless_simd` reads this flag.
        cargo.env("RUSTFLAGS", "--cfg disable_dispatch_avx512");
        target.push("avx2");
    }
    cargo.args([
        "build",
        "--release",
        "--package",
        "grundy",
        "--manifest-path",
    ]);
    cargo.arg(get_root().join("Cargo.toml"));
    run_command(cargo.arg("--target-dir").arg(&target))?;
    Ok(target.join(format!("release/grundy{}", env::consts::EXE_SUFFIX)))
}

/// Runs `command` and returns its standard output. Fails on a non-zero exit status.
pub(crate) fn run_command(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    let status = output.status;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(String::from_utf8(output.stdout)?)
}
