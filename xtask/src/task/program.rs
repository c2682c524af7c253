//! Runs a user's program with a timeout and an output limit.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Context, Result};

use crate::signals::check_interrupt;

const POLL_INTERVAL: Duration = Duration::from_micros(500);
/// Reports truncate a program's output to this length.
pub(super) const MAX_QUOTED_CHARS: usize = 400;

#[derive(Debug)]
pub(super) enum Outcome {
    /// The standard output of a run that exited with status 0.
    Output(Vec<u8>),
    /// `message` is the start of standard error, or of standard output if that is empty.
    Crash {
        status: ExitStatus,
        message: String,
    },
    Timeout(Duration),
    OutputLimit {
        max_bytes: u64,
    },
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Output(_) => write!(f, "success"),
            Self::Crash { status, message } if message.is_empty() => write!(f, "crash ({status})"),
            Self::Crash { status, message } => write!(f, "crash ({status})\n{message}"),
            Self::Timeout(timeout) => write!(f, "timeout after {timeout:?}"),
            Self::OutputLimit { max_bytes } => write!(f, "over {} MiB of output", max_bytes >> 20),
        }
    }
}

pub(crate) struct Program {
    name: OsString,
    args: Vec<OsString>,
    timeout: Duration,
}

impl Program {
    /// Fails if `argv` is empty.
    pub(crate) fn new(argv: &[impl AsRef<OsStr>], timeout: Duration) -> Result<Self> {
        let (name, args) = argv.split_first().context("the command is empty")?;
        Ok(Self {
            name: name.into(),
            args: args.iter().map(OsString::from).collect(),
            timeout,
        })
    }

    /// Splits `line` by the quoting rules of a POSIX shell.
    pub(super) fn parse(line: &str, timeout: Duration) -> Result<Self> {
        Self::new(
            &shlex::split(line).context("a quote is not closed")?,
            timeout,
        )
    }

    /// Runs the program with `paths` appended to its arguments and `input` on standard input. Fails
    /// if it cannot be started, or on an interrupt.
    pub(super) fn run(&self, paths: &[PathBuf], input: &[u8], max_bytes: u64) -> Result<Outcome> {
        // Unlike pipes, files never block a program that reads late or prints a lot.
        let mut stdin = tempfile::tempfile()?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input)?;
        stdin.rewind()?;

        let mut command = Command::new(&self.name);
        command.args(&self.args).args(paths).stdin(stdin);
        command
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        let mut group = ProcessGroup::spawn(&mut command)
            .with_context(|| format!("cannot run {}", self.name.display()))?;
        let start_time = Instant::now();
        let status = loop {
            check_interrupt()?;
            if let Some(status) = group.leader.try_wait()? {
                break status;
            } else if start_time.elapsed() > self.timeout {
                return Ok(Outcome::Timeout(self.timeout));
            } else if stdout.metadata()?.len() + stderr.metadata()?.len() > max_bytes {
                return Ok(Outcome::OutputLimit { max_bytes });
            }
            thread::sleep(POLL_INTERVAL);
        };
        drop(group);

        if status.success() {
            return Ok(Outcome::Output(read_from_start(stdout)?));
        }
        let has_stderr = stderr.metadata()?.len() > 0;
        let bytes = read_from_start(if has_stderr { stderr } else { stdout })?;
        let message = format!(
            "{:.MAX_QUOTED_CHARS$}",
            String::from_utf8_lossy(bytes.trim_ascii())
        );
        Ok(Outcome::Crash { status, message })
    }
}

fn read_from_start(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A child process that is killed on drop; on Unix, together with its descendants.
struct ProcessGroup {
    leader: Child,
}

impl ProcessGroup {
    fn spawn(command: &mut Command) -> Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let leader = command.spawn()?;
        Ok(Self { leader })
    }
}

impl Drop for ProcessGroup {
    // These calls fail only if the processes have already exited.
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        }
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
