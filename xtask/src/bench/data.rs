//! The benchmark's files, generated on first use.
//!
//! Child processes do all the work, since on Linux a child's peak memory starts at its parent's.

use std::env;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use bytesize::ByteSize;

use super::case::{DataFile, Encoding};
use crate::files::write_atomically;
use crate::game::{Question, get_cli_name};
use crate::workspace::run_command;

/// A file that exists is reused, whatever its size.
pub(super) struct DataCache {
    pub(super) directory: PathBuf,
    pub(super) size: ByteSize,
    pub(super) grundy: PathBuf,
}

impl DataCache {
    pub(super) fn prepare_input(&self, file: DataFile) -> Result<PathBuf> {
        let prepare_contest = || self.prepare_input(file.with_encoding(Encoding::Contest));
        match file.encoding {
            Encoding::Contest => self.run_gen(file, "txt", "--output"),
            Encoding::Crlf => self.run_gen(file, "crlf.txt", "--output"),
            Encoding::Format { extension, .. } => self.run_gen(file, extension, "--output"),
            // Never reused, since `grundy` may have changed.
            Encoding::Packed => {
                let text_path = prepare_contest()?;
                let path = text_path.with_extension("packed");
                let mut grundy = Command::new(&self.grundy);
                grundy.args(["graph", "pack"]).arg(text_path);
                run_command(grundy.arg("-o").arg(&path))?;
                Ok(path)
            }
            Encoding::Compressed { program, extension } => {
                self.get_or_create(file, extension, |path| {
                    let mut compressor = Command::new(program);
                    compressor.args(["-1", "-c"]).arg(prepare_contest()?);
                    write_atomically(path, |file| {
                        run_command(compressor.stdout(file.try_clone()?)).map(drop)
                    })
                })
            }
        }
    }

    pub(super) fn prepare_stones(&self, file: DataFile) -> Result<PathBuf> {
        self.run_gen(file, &prefix_format(file, "stones"), "--stones")
    }

    /// Returns the path of the reference solver's output.
    pub(super) fn prepare_answer(&self, file: DataFile, question: Question) -> Result<PathBuf> {
        let question = get_cli_name(question);
        let args = format!("--question {question} --answer");
        self.run_gen(file, &prefix_format(file, &question), &args)
    }

    /// `path_args` ends with the option of `gen` that takes the path.
    fn run_gen(&self, file: DataFile, extension: &str, path_args: &str) -> Result<PathBuf> {
        self.get_or_create(file, extension, |path| {
            let args = format!("gen {} {path_args}", file.format_gen_args(self.size));
            let mut xtask = Command::new(env::current_exe()?);
            xtask.args(args.split_whitespace()).arg(path);
            run_command(xtask.stdout(Stdio::null())).map(drop)
        })
    }

    fn get_or_create(
        &self,
        file: DataFile,
        extension: &str,
        create: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.directory.join(file.name).with_extension(extension);
        if !path.exists() {
            eprintln!("generating {}", path.display());
            create(&path)?;
        }
        Ok(path)
    }
}

/// Stones and answers depend on the format, since it determines the node labels.
fn prefix_format(file: DataFile, extension: &str) -> String {
    match file.encoding {
        Encoding::Format { name, .. } => format!("{name}.{extension}"),
        _ => extension.into(),
    }
}

pub(super) fn read_first_node(stones_path: &Path) -> Result<String> {
    let row = BufReader::new(File::open(stones_path)?).lines().nth(1);
    let row = row.with_context(|| format!("{} has no node", stones_path.display()))??;
    Ok(row.split(',').next().unwrap_or_default().to_owned())
}
