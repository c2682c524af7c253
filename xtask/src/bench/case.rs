//! The description of a benchmark case.

use anyhow::Result;
use bytesize::ByteSize;

use super::measure::InputMode;
use crate::game::Question;
use crate::generate::InputSpec;

/// The `--size` of the published figures.
pub(super) const STANDARD_SIZE: ByteSize = ByteSize::gb(1);

/// One row of the report.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub(super) name: &'static str,
    pub(super) workload: Workload,
}

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "a box would not be `Copy`")]
pub(super) enum Workload {
    File {
        job: Job,
        /// Another run of `grundy` to compare with.
        control: Option<Job>,
        /// Whether the baseline and the peers are timed too.
        has_peers: bool,
    },
    Heap(HeapJob),
}

impl Case {
    /// Compares `job` with other programs.
    pub(super) fn with_peers(name: &'static str, job: Job) -> Self {
        Self::from_jobs(name, job, None, true)
    }

    /// Compares `job` with another run of `grundy`.
    pub(super) fn with_control(name: &'static str, job: Job, control: Job) -> Self {
        Self::from_jobs(name, job, Some(control), false)
    }

    pub(super) fn with_both(name: &'static str, job: Job, control: Job) -> Self {
        Self::from_jobs(name, job, Some(control), true)
    }

    fn from_jobs(name: &'static str, job: Job, control: Option<Job>, has_peers: bool) -> Self {
        let workload = Workload::File {
            job,
            control,
            has_peers,
        };
        Self { name, workload }
    }

    /// Returns the job, if the baseline and the peers run it too.
    pub(super) fn get_peer_job(&self) -> Option<Job> {
        match self.workload {
            Workload::File { job, has_peers, .. } => has_peers.then_some(job),
            Workload::Heap(_) => None,
        }
    }
}

/// The Grundy value of one heap.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeapJob {
    pub(super) rule: &'static str,
    pub(super) heap: u64,
    pub(super) expected_value: u64,
    /// The fastest method of `ogsolve`, or `None` if it does not support `rule`.
    pub(super) ogsolve_method: Option<&'static str>,
}

/// One way to run `grundy` on a file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub(super) file: DataFile,
    pub(super) question: Question,
    /// Further arguments, separated by spaces.
    pub(super) args: &'static str,
    pub(super) input_mode: InputMode,
}

impl Job {
    pub(super) fn with_args(self, args: &'static str) -> Self {
        Self { args, ..self }
    }

    pub(super) fn with_input_mode(self, input_mode: InputMode) -> Self {
        Self { input_mode, ..self }
    }

    /// Returns true if the output has a line per node, removal or swap, instead of one number.
    pub(super) fn prints_table(self) -> bool {
        self.question != Question::Count || self.args.contains("--list")
    }

    /// Describes the job for the column "Control".
    pub(super) fn format_label(self) -> String {
        let mut words = vec![self.file.name];
        if let Encoding::Format { name, .. } = self.file.encoding {
            words.extend(["as", name]);
        }
        if let InputMode::Decompressor(program) = self.input_mode {
            words.extend(["through", program]);
        }
        if self.question == Question::Values {
            words.push("values");
        }
        words.extend(self.args.split_whitespace());
        words.join(" ")
    }
}

/// A file in the data directory.
#[derive(Clone, Copy, Debug)]
pub(super) struct DataFile {
    /// The file stem.
    pub(super) name: &'static str,
    /// The arguments to `gen`, without the size and the format.
    gen_args: &'static str,
    /// The `--start` of a real game at [`STANDARD_SIZE`]. At other sizes, `gen` chooses it.
    start: Option<&'static str>,
    pub(super) encoding: Encoding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Contest,
    Crlf,
    /// Another `--format` of `gen`.
    Format {
        name: &'static str,
        extension: &'static str,
    },
    Packed,
    /// The contest file, compressed by `program`.
    Compressed {
        program: &'static str,
        extension: &'static str,
    },
}

impl DataFile {
    pub(super) const fn new(name: &'static str, gen_args: &'static str) -> Self {
        Self {
            name,
            gen_args,
            start: None,
            encoding: Encoding::Contest,
        }
    }

    pub(super) const fn from_shape(shape: &'static str) -> Self {
        Self::new(shape, shape)
    }

    pub(super) const fn with_start(mut self, start: &'static str) -> Self {
        self.start = Some(start);
        self
    }

    /// Keeps the start position.
    pub(super) fn with_gen_args(self, name: &'static str, gen_args: &'static str) -> Self {
        Self {
            name,
            gen_args,
            ..self
        }
    }

    pub(super) fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub(super) fn with_format(self, name: &'static str, extension: &'static str) -> Self {
        self.with_encoding(Encoding::Format { name, extension })
    }

    pub(super) fn to_job(self, question: Question) -> Job {
        Job {
            file: self,
            question,
            args: "",
            input_mode: InputMode::Argument,
        }
    }

    /// Returns all arguments to `gen`. `size` is ignored if `gen_args` has `--nodes`.
    pub(super) fn format_gen_args(self, size: ByteSize) -> String {
        let size_args = match self.start {
            _ if self.gen_args.contains("--nodes") => String::new(),
            Some(start) if size == STANDARD_SIZE => format!("--start {start}"),
            _ => format!("--size {}", size.as_u64()),
        };
        let format_args = match self.encoding {
            Encoding::Crlf => "--crlf".into(),
            Encoding::Format { name, .. } => format!("--format {name}"),
            Encoding::Contest | Encoding::Packed | Encoding::Compressed { .. } => String::new(),
        };
        format!("{} {size_args} {format_args}", self.gen_args)
    }

    pub(super) fn to_spec(self, size: ByteSize) -> Result<InputSpec> {
        InputSpec::from_args(&self.format_gen_args(size))
    }
}
