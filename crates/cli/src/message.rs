//! The wording of errors. Libraries know nothing of options, so hints are added here.

use std::fmt;

use anyhow::anyhow;
use grundy_formats::contest::ContestError;
use grundy_formats::{Ambiguity, Error, Fault, Format, Hint, Labels};
use itertools::Itertools;

use crate::integrity;
use crate::origin::Origin;
use crate::usage::UsageError;

const POSITION_HINT: &str = "give a position with --stones FILE or --stone NODE";

/// A longer cycle is shown by its ends.
const MAX_CYCLE_NODES: usize = 12;

pub(crate) fn with_hint(error: anyhow::Error, hint: Option<impl fmt::Display>) -> anyhow::Error {
    match hint {
        Some(hint) => anyhow!("{error}\nhint: {hint}"),
        None => error,
    }
}

/// A reader's error as `FILE:LINE:COLUMN: cause`, with a hint for each reading that passes the checks.
pub(crate) fn explain_read_error(origin: Origin<'_>, error: &Error) -> anyhow::Error {
    explain_game_error(origin, error, false)
}

/// Like [`explain_read_error`], for a command that `needs_stones` from a file which may hold none.
pub(crate) fn explain_game_error(
    origin: Origin<'_>,
    error: &Error,
    needs_stones: bool,
) -> anyhow::Error {
    match error.fault() {
        Fault::Inapplicable { hint, format } => {
            let usage = UsageError(describe_scope(hint));
            return anyhow!(usage).context(format!("{origin} is read as {format}"));
        }
        Fault::Contest(ContestError::ParentsInGraph) => {
            return anyhow!(UsageError("--sections: `parents` is for trees only"));
        }
        _ => {}
    }
    if let Err(damage) = integrity::verify_checksums(origin) {
        return origin.error(damage);
    }
    let mut message = origin.error_at(error.location(), error.fault());
    let mut suggestions = error.suggestions();
    if let [zero_based, ..] = suggestions
        && matches!(zero_based[..], [Hint::Numbering(_)])
    {
        suggestions = &suggestions[..1];
    } else if error.inferred_format() == Some(Format::Contest) && !suggestions.is_empty() {
        message = with_hint(message, Some("this was read as a contest file"));
    }
    let message = with_hint(message, get_hint(error.fault()));
    suggestions.iter().fold(message, |message, hints| {
        let (conditions, options) = (
            hints.iter().join(" and "),
            hints.iter().map(format_option).join(" "),
        );
        let is_table = hints
            .iter()
            .any(|hint| matches!(hint, Hint::Format(format) if *format != Format::Contest));
        let position = if needs_stones && is_table {
            format!(", and {POSITION_HINT}")
        } else {
            String::new()
        };
        with_hint(
            message,
            Some(format!("if {conditions}, pass {options}{position}")),
        )
    })
}

/// The option that gives `hint`, as it is typed in a shell.
fn format_option(hint: &Hint) -> String {
    let quote = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    match hint {
        Hint::Format(format) => format!("--format {}", format.name()),
        Hint::Numbering(_) => "--zero-based".into(),
        Hint::Sections(sections) => format!("--sections {sections}"),
        Hint::Strict => "--strict".into(),
        Hint::Names => "--names".into(),
        Hint::Delimiter('\t') => "--delimiter tab".into(),
        Hint::Delimiter(delimiter) => format!("--delimiter '{delimiter}'"),
        Hint::Header(true) => "--header".into(),
        Hint::Header(false) => "--no-header".into(),
        Hint::Columns(columns) => format!(
            "--columns {}",
            columns.iter().map(|column| quote(column)).join(",")
        ),
        Hint::Comments(true) => "--comments".into(),
        Hint::Comments(false) => "--no-comments".into(),
        Hint::Directed(true) => "--directed".into(),
        Hint::Directed(false) => "--undirected".into(),
    }
}

fn describe_scope(hint: &Hint) -> &'static str {
    match hint {
        Hint::Numbering(_) => "--zero-based is for contest files only",
        Hint::Sections(_) => "--sections is for contest files only",
        Hint::Strict => "--strict is for contest files only",
        Hint::Columns(_) => "--columns is for edge lists only",
        Hint::Directed(_) => "--directed and --undirected are for edge and adjacency lists only",
        _ => {
            "--names, --delimiter, --header, --no-header, --comments and --no-comments are for \
             edge lists, adjacency lists and sums only"
        }
    }
}

/// The remedy for an error that no other reading removes.
fn get_hint(fault: &Fault) -> Option<String> {
    let hint = match fault {
        Fault::Zip => "unzip it, or save the table as CSV",
        Fault::Contest(ContestError::UpwardEdge(..)) => {
            "if the task allows that, pass --any-direction"
        }
        Fault::NoStones(Format::Edges) => {
            return Some(format!(
                "{POSITION_HINT}; for a contest file, pass --format contest"
            ));
        }
        Fault::NoStones(_) => POSITION_HINT,
        Fault::Ambiguous(Ambiguity::ZeroParent) => "name it with --root NODE",
        _ => return None,
    };
    Some(hint.to_owned())
}

/// `4 -> 7 -> 4`, without the middle of a long cycle.
pub(crate) fn describe_cycle(nodes: &[u32], labels: &Labels<'_>) -> String {
    let join = |nodes: &[u32]| nodes.iter().map(|&node| labels.get(node)).join(" -> ");
    let first = join(&nodes[..1]);
    if nodes.len() <= MAX_CYCLE_NODES {
        return format!("{} -> {first}", join(nodes));
    }
    let (len, end_len) = (nodes.len(), MAX_CYCLE_NODES / 2);
    let (start, end) = (join(&nodes[..end_len]), join(&nodes[len - end_len..]));
    format!("{start} -> ... -> {end} -> {first} ({len} nodes)")
}
