//! Progress bars and plurals.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Creates a bar on standard error. It is drawn only on a terminal, and cleared on drop.
pub(crate) fn create_progress_bar(message: &'static str, len: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
    ProgressBar::new(len)
        .with_style(style.expect("the template is valid"))
        .with_message(message)
        .with_finish(ProgressFinish::AndClear)
}

/// Formats a count with its noun, as in `1 edge` and `2 edges`.
pub(crate) fn format_count(count: u64, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{suffix}")
}
