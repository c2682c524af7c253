//! `grundy` as its users run it: from a shell.
//!
//! The ignored tests need root or user namespaces. Run them with `-- --ignored`.

#![cfg(unix)]

mod cases;
mod compressed;
mod destinations;
mod docs;
mod failures;
mod formats;
mod heap;
mod memory;
mod outputs;
mod pictures;
mod strategy;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

fn get_repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A fresh working directory.
struct Sandbox(TempDir);

#[derive(Debug, PartialEq, Eq)]
struct ScriptOutput {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn count_files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// A shell in which `grundy` is the program under test.
    fn create_shell(&self, script: &str) -> Command {
        let directory = Path::new(env!("CARGO_BIN_EXE_grundy")).parent().unwrap();
        let path = format!("{}:{}", directory.display(), env::var("PATH").unwrap());
        // With an absolute path the shell is spawned without a fork, which would copy this process.
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", script])
            .current_dir(&self.0)
            .env("PATH", path)
            .stdin(Stdio::null());
        command
    }

    fn run(&self, script: &str) -> ScriptOutput {
        let output = self.create_shell(script).output().unwrap();
        ScriptOutput {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The output of a script that must succeed with nothing on standard error.
    #[track_caller]
    fn run_ok(&self, script: &str) -> String {
        let run = self.run(script);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{script}");
        run.stdout
    }

    /// Checks that a script fails with status 1, no output, and all `parts` in its message.
    #[track_caller]
    fn assert_fails(&self, script: &str, parts: &[impl AsRef<str>]) {
        let run = self.run(script);
        assert_eq!(
            (run.status, &*run.stdout),
            (Some(1), ""),
            "{script}\n{}",
            run.stderr
        );
        for part in parts.iter().map(AsRef::as_ref).chain(["error: "]) {
            assert!(
                run.stderr.contains(part),
                "{script}\nno {part:?} in {:?}",
                run.stderr
            );
        }
    }
}

/// A contest file in which a stone moves down one node, so that node k has the value (k - 1) % 2.
/// Every node holds one stone.
fn format_path_graph(node_count: u32) -> String {
    let edges: String = (1..node_count)
        .map(|node| format!("{} {node}\n", node + 1))
        .collect();
    format!(
        "{node_count} {}\n{}\n{edges}",
        node_count - 1,
        vec!["1"; node_count as usize].join(" ")
    )
}
