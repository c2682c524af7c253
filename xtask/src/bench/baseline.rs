//! The C++ programs in `xtask/baselines`, against which speed-ups are measured.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::game::{Game, Question};
use crate::generate::{Format, InputSpec, Numbering};
use crate::workspace::{self, SimdLevel};

const COMPILER_FLAGS: [&str; 4] = ["-O3", "-march=native", "-std=c++17", "-w"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Baseline {
    pub(super) name: &'static str,
    arg: Option<&'static str>,
}

impl Baseline {
    /// Returns the baseline that answers `question` for `spec`, if any. They validate nothing, so on
    /// another file they would print a wrong answer or hang.
    pub(super) fn find(spec: &InputSpec, question: Question) -> Option<Self> {
        let (name, arg) = match (question, spec.shape.game(), spec.format()) {
            _ if spec.has_cycles() => return None,
            (Question::Count, ..) if !spec.has_default_layout() => return None,
            (Question::Count, Game::Graph, _) => ("graph_tuned", None),
            (Question::Count, Game::Tree, _) if spec.numbering() == Numbering::Natural => {
                ("tree_tuned", None)
            }
            (Question::Values, _, Format::Codes) => ("edges_tuned", Some("numbers")),
            (Question::Values, _, Format::Names) => ("edges_tuned", Some("names")),
            _ => return None,
        };
        Some(Self { name, arg })
    }

    /// Compiles the baseline into `directory`, with `$CXX` or else `c++`.
    pub(super) fn compile(self, directory: &Path, simd_level: SimdLevel) -> Result<()> {
        eprintln!("building {}", self.name);
        let mut compiler = Command::new(env::var_os("CXX").unwrap_or_else(|| "c++".into()));
        compiler.args(COMPILER_FLAGS);
        compiler.args((simd_level == SimdLevel::Avx2).then_some("-mno-avx512f"));
        compiler.arg(workspace::get_root().join(format!("xtask/baselines/{}.cpp", self.name)));
        workspace::run_command(compiler.arg("-o").arg(directory.join(self.name)))?;
        Ok(())
    }

    /// `directory` must be the one given to [`compile`](Self::compile).
    pub(super) fn get_argv(self, directory: &Path) -> Vec<OsString> {
        let mut argv = vec![directory.join(self.name).into()];
        argv.extend(self.arg.map(OsString::from));
        argv
    }
}
