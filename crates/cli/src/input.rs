//! Opens the files that a command reads, and finds the nodes that its options name.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow, bail};
use grundy_formats::{Excerpt, Labels, decode, decompress};
use grundy_runtime::file::is_regular_file;
use grundy_scan::Input;

use crate::args::CommonOptions;
use crate::message::explain_read_error;
use crate::origin::Origin;
use crate::usage::UsageError;
use crate::{integrity, memory, progress, threads};

/// An input below this size is solved in less time than threads take to start.
const MIN_PARALLEL_BYTES: usize = 64 << 10;

/// Opens a command's main input, and starts the thread pool and the progress bar.
pub(crate) fn open_main(options: &CommonOptions) -> Result<Input<'static>> {
    if options.file.is_none() && io::stdin().is_terminal() {
        bail!(UsageError(
            "no input: name a file, pipe one in, or pass `-` to type it here"
        ));
    }
    let origin = options.origin();
    let input = open_raw(origin, memory::can_map_input()).map_err(|error| origin.error(error))?;
    let template = match input.size() {
        Some(_) => "{decimal_bytes} of {decimal_total_bytes} read",
        None => "{decimal_bytes} read",
    };
    let counter = progress::start_bar(template, input.size());
    let mut input = decompress_input(input.with_progress(counter), origin)?;
    let prefix = input.peek(MIN_PARALLEL_BYTES);
    let is_small = prefix.map_err(|error| origin.error(error))?.len() < MIN_PARALLEL_BYTES;
    threads::start_pool(options.run.threads.or(is_small.then_some(1)))?;
    Ok(input)
}

/// Opens the main input again, unless it is a pipe or a device.
pub(crate) fn reopen(origin: Origin<'_>) -> Option<Input<'static>> {
    integrity::drop_decoders();
    let file = match origin {
        Origin::Stdin => duplicate_stdin().ok(),
        // Opening a FIFO would block.
        Origin::Path(path) => path.is_file().then(|| File::open(path).ok())?,
    };
    file.filter(is_regular_file).map(Input::from_file)
}

/// Opens and decodes a stones file or an ends file.
pub(crate) fn open_auxiliary(origin: Origin<'_>, game: Origin<'_>) -> Result<Input<'static>> {
    if [origin, game] == [Origin::Stdin; 2] {
        bail!(UsageError(
            "the game and its --stones or --ends cannot both come from standard input"
        ));
    }
    let input = open_raw(origin, false).map_err(|error| origin.error(error))?;
    decode(decompress_input(input, origin)?).map_err(|error| explain_read_error(origin, &error))
}

#[allow(unsafe_code)]
fn open_raw(origin: Origin<'_>, may_map: bool) -> io::Result<Input<'static>> {
    let file = match origin {
        Origin::Stdin => duplicate_stdin()?,
        Origin::Path(path) => File::open(path)?,
    };
    integrity::watch_file(origin, &file)?;
    if !may_map {
        return Ok(Input::from_file(file));
    }
    // SAFETY: nothing can keep another process from changing the file, a risk that every tool which
    // maps its input accepts. This process never writes to an input, and `fatal` and `integrity` turn
    // a change into an error.
    Ok(unsafe { Input::map(file) })
}

fn duplicate_stdin() -> io::Result<File> {
    let stdin = io::stdin();
    let borrowed = cfg_select! {
        windows => std::os::windows::io::AsHandle::as_handle(&stdin),
        _ => std::os::fd::AsFd::as_fd(&stdin),
    };
    borrowed.try_clone_to_owned().map(File::from)
}

fn decompress_input(input: Input<'static>, origin: Origin<'_>) -> Result<Input<'static>> {
    let (input, decoder) = decompress(input).map_err(|error| explain_read_error(origin, &error))?;
    integrity::register_decoder(origin, decoder);
    Ok(input)
}

/// The node that `option` names, among the `labels` of the file `origin`.
pub(crate) fn find_node(
    option: &str,
    name: &OsStr,
    labels: &Labels<'_>,
    origin: Origin<'_>,
) -> Result<u32> {
    let name = name.as_encoded_bytes();
    labels.find(name).ok_or_else(|| {
        let range = match *labels {
            Labels::Range { first, count } if count > 1 => {
                format!(": its nodes are {first} to {}", labels.get(count - 1))
            }
            _ => String::new(),
        };
        let name = Excerpt::new(name);
        anyhow!("{option}: {origin} has no node {name}{range}")
    })
}

/// Like [`find_node`] for a repeatable option, in one pass over labels that are names.
pub(crate) fn find_nodes(
    option: &str,
    names: &[OsString],
    labels: &Labels<'_>,
    origin: Origin<'_>,
) -> Result<Vec<u32>> {
    let mut nodes = BTreeMap::new();
    if let (Labels::Names(all_names), [_, _, ..]) = (labels, names) {
        nodes.extend(names.iter().map(|name| (name.as_encoded_bytes(), None)));
        for (node, name) in (0..).zip(all_names.iter()) {
            if let Some(entry) = nodes.get_mut(name) {
                *entry = Some(node);
            }
        }
    }
    let find = |name: &OsString| match nodes.get(name.as_encoded_bytes()) {
        Some(&Some(node)) => Ok(node),
        _ => find_node(option, name, labels, origin),
    };
    names.iter().map(find).collect()
}
