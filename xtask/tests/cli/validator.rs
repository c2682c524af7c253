//! Runs the manual's Kattis validator with the real `grundy`.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use crate::{Sandbox, XTASK, run_expecting};

const MANUAL: &str = include_str!("../../../docs/stress-data.md");

/// `cargo test --workspace` builds `grundy` beside `xtask`. Otherwise, this function does.
fn ensure_grundy_exists(directory: &Path) {
    if !directory.join("grundy").exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--package", "grundy"]);
        cargo.args(directory.ends_with("release").then_some("--release"));
        run_expecting(
            cargo.arg("--target-dir").arg(directory.parent().unwrap()),
            0,
        );
    }
}

#[test]
fn validator_exits_with_42_for_a_valid_file_and_43_otherwise() {
    let directory = Path::new(XTASK).parent().unwrap();
    ensure_grundy_exists(directory);
    let sandbox = Sandbox::new();
    let line = MANUAL.lines().find(|line| line.contains("&& exit 42"));
    sandbox.write_script("validate", line.unwrap());
    let valid = sandbox.run_ok("gen random --nodes 9 --counts 0..100 --simple --connected");
    for (text, exit_code) in [
        (valid.as_str(), 42),
        (valid.trim_end(), 43),
        ("2 1\n0 101\n2 1\n", 43),
        ("2 2\n0 0\n2 1\n2 1\n", 43),
        ("", 43),
    ] {
        sandbox.write_file("case.in", text);
        let mut command = sandbox.create_command("./validate", "");
        command.stdin(File::open(sandbox.get_path("case.in")).unwrap());
        run_expecting(command.env("PATH", directory), exit_code);
    }
}
