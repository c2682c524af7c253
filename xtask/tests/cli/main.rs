//! End-to-end tests of `cargo xtask`.

#[cfg(unix)]
mod bench;
mod generate;
#[cfg(unix)]
mod signals;
mod stress;
mod suite;
#[cfg(unix)]
mod validator;
mod verify;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const XTASK: &str = env!("CARGO_BIN_EXE_xtask");

/// An empty working directory.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Splits `args` as a shell would. Scripts find the executable in `$XTASK`.
    fn create_command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(args).unwrap());
        command.current_dir(&self.0).env("XTASK", XTASK);
        command
    }

    fn run_ok(&self, args: &str) -> String {
        run_expecting(&mut self.create_command(XTASK, args), 0)
    }

    fn run_failing(&self, args: &str) -> String {
        run_expecting(&mut self.create_command(XTASK, args), 1)
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    fn write_file(&self, name: &str, text: &str) {
        fs::write(self.get_path(name), text).unwrap();
    }

    /// A child process writes the script. A descriptor in this process could leak into another
    /// test's fork, and make running the script fail with `ETXTBSY`.
    #[cfg(unix)]
    fn write_script(&self, name: &str, script: &str) {
        let args = r##"-c 'printf "#!/bin/sh\n%s\n" "$1" > "$0" && chmod +x "$0"'"##;
        run_expecting(self.create_command("sh", args).args([name, script]), 0);
    }

    fn list_directory(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.get_path(name)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }
}

/// Asserts the exit code, and returns standard output followed by standard error.
fn run_expecting(command: &mut Command, exit_code: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{command:?}\n{text}");
    text
}

#[track_caller]
fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}
