//! Errors that no `Result` can carry: a failed allocation, a truncated mapped file, a signal.
//!
//! They occur in the middle of other code, on any thread, so their handlers neither allocate nor
//! lock. They remove the temporary output file, print one message and exit.

#![allow(unsafe_code)]

mod allocator;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(crate) use allocator::{set_over_budget_message, take_peak_bytes};
pub(crate) use system::{
    defer_signals, install_handlers, remove_file_on_exit, set_erase_line_on_exit,
};
