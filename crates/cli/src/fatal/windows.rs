//! Windows locks a mapped file against truncation. Ctrl-C leaves the temporary output file behind.

use std::io::{self, Write};

#[link(name = "kernel32")]
unsafe extern "system" {
    /// With no `handler`, sets whether the process ignores Ctrl-C.
    safe fn SetConsoleCtrlHandler(handler: Option<extern "system" fn(u32) -> i32>, add: i32)
    -> i32;
}

pub(crate) fn install_handlers() {}

pub(crate) fn remove_file_on_exit(_: &std::path::Path) {}

pub(crate) fn set_erase_line_on_exit(_: bool) {}

/// Runs `work` with Ctrl-C ignored.
pub(crate) fn defer_signals<T>(work: impl FnOnce() -> T) -> T {
    SetConsoleCtrlHandler(None, 1);
    let result = work();
    SetConsoleCtrlHandler(None, 0);
    result
}

pub(super) fn exit_with_message(message: &str) -> ! {
    let _ = io::stderr().write_all(message.as_bytes());
    std::process::exit(1)
}
