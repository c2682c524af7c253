//! Times one run of one program.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use super::answer::{Answer, OutputKind};

/// Fits in a core's L2 cache, and still makes system calls rare.
const BUFFER_BYTES: usize = 256 << 10;

#[derive(Clone, Debug)]
pub(super) struct Invocation {
    /// The program's name in the report.
    pub(super) name: String,
    pub(super) argv: Vec<OsString>,
    pub(super) input: Option<(PathBuf, InputMode)>,
    pub(super) output_kind: OutputKind,
}

/// How the input file reaches the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputMode {
    Argument,
    Redirect,
    Pipe,
    /// A pipe from this program, whose time is included.
    Decompressor(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) time: Duration,
    pub(super) peak_bytes: u64,
    /// `None` if the output was discarded.
    pub(super) answer: Option<Answer>,
}

impl Invocation {
    pub(super) fn input_path(&self) -> Option<&Path> {
        self.input.as_ref().map(|(path, _)| path.as_path())
    }

    pub(super) fn run_untimed(&self) -> Result<Answer> {
        let sample = self.run(Stdio::piped())?;
        Ok(sample.answer.expect("the output was piped"))
    }

    /// Discards a table, since reading it would take a core from the program.
    pub(super) fn run_timed(&self) -> Result<Sample> {
        self.run(match self.output_kind {
            OutputKind::Table => Stdio::null(),
            _ => Stdio::piped(),
        })
    }

    fn run(&self, stdout: Stdio) -> Result<Sample> {
        let mut command = Command::new(&self.argv[0]);
        command
            .args(&self.argv[1..])
            .stdin(Stdio::null())
            .stdout(stdout);
        let start_time = Instant::now();
        let (mut piped_file, mut decompressor) = (None, None);
        match &self.input {
            None => {}
            Some((path, InputMode::Argument)) => _ = command.arg(path),
            Some((path, InputMode::Redirect)) => _ = command.stdin(File::open(path)?),
            Some((path, InputMode::Pipe)) => {
                piped_file = Some(open_buffered(path)?);
                command.stdin(Stdio::piped());
            }
            Some((path, InputMode::Decompressor(program))) => {
                let (reader, writer) = io::pipe()?;
                decompressor = Some(spawn_child(
                    Command::new(program).arg("-dc").arg(path).stdout(writer),
                )?);
                command.stdin(reader);
            }
        }
        let mut child = spawn_child(&mut command)?;
        // `command` holds the pipe's read end, which would block the decompressor if `child` exits.
        drop(command);
        let answer = thread::scope(|scope| {
            if let Some((mut file, mut pipe)) = piped_file.zip(child.stdin.take()) {
                // A write error is ignored: the exit status and the answer decide the result.
                scope.spawn(move || io::copy(&mut file, &mut pipe));
            }
            let stdout = BufReader::with_capacity(BUFFER_BYTES, child.stdout.take()?);
            Some(Answer::read(stdout, self.output_kind))
        });
        let usage = child.wait4()?;
        let time = start_time.elapsed();
        if let Some(mut decompressor) = decompressor {
            decompressor.wait()?;
        }
        ensure!(usage.status.success(), "{}", usage.status);
        Ok(Sample {
            time,
            peak_bytes: usage.rusage.maxrss,
            answer: answer.transpose()?,
        })
    }
}

fn spawn_child(command: &mut Command) -> Result<Child> {
    command
        .spawn()
        .with_context(|| format!("cannot run {command:?}"))
}

pub(super) fn open_buffered(path: &Path) -> Result<BufReader<File>> {
    Ok(BufReader::with_capacity(BUFFER_BYTES, File::open(path)?))
}

/// Returns the time that one thread takes just to read the file.
pub(super) fn measure_read_time(path: &Path) -> Result<Duration> {
    let start_time = Instant::now();
    let mut file = open_buffered(path)?;
    while let len @ 1.. = file.fill_buf()?.len() {
        file.consume(len);
    }
    Ok(start_time.elapsed())
}

#[cfg(target_os = "linux")]
pub(super) fn evict_from_page_cache(path: &Path) -> Result<()> {
    use rustix::fs::{Advice, fadvise};
    let file = File::open(path)?;
    // Dirty pages are not evicted.
    file.sync_all()?;
    Ok(fadvise(&file, 0, None, Advice::DontNeed)?)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn evict_from_page_cache(_: &Path) -> Result<()> {
    anyhow::bail!("--cold needs Linux")
}
