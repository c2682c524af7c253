//! Signal handlers, which call only what POSIX lists as async-signal-safe.

use std::ffi::{CString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicPtr, Ordering::SeqCst};
use std::{mem, ptr};

/// Null, or a C string that is never freed.
static TEMPORARY_FILE: AtomicPtr<c_char> = AtomicPtr::new(ptr::null_mut());

static MUST_ERASE_LINE: AtomicBool = AtomicBool::new(false);

static ARE_SIGNALS_DEFERRED: AtomicBool = AtomicBool::new(false);
/// The signal that is to end the process, or 0.
static PENDING_SIGNAL: AtomicI32 = AtomicI32::new(0);

pub(crate) fn install_handlers() {
    // Rust's runtime handles these two, and would ignore the first one that is sent.
    set_handler(libc::SIGBUS, handle_bus_error as *const () as _);
    set_handler(libc::SIGSEGV, handle_termination as *const () as _);
    // A write past `ulimit -f` then fails as on a full disk.
    set_handler(libc::SIGXFSZ, libc::SIG_IGN);
    // Process 1 ignores every signal that has no handler.
    if std::process::id() == 1 {
        handle_terminating_signals();
    }
}

/// Takes a hundred system calls, so it waits until there is something to clean up.
fn handle_terminating_signals() {
    use libc::*;
    let signals = [
        SIGABRT, SIGALRM, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPROF, SIGQUIT, SIGSYS, SIGTERM,
        SIGTRAP, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU,
    ]
    .into_iter();
    #[cfg(target_os = "linux")]
    let signals = signals.chain([SIGIO, SIGPWR, SIGSTKFLT]);
    #[cfg(target_os = "linux")]
    let signals = signals.chain(SIGRTMIN()..=SIGRTMAX());
    // Signals that `nohup` ignores, or that a profiler handles, keep their disposition.
    for signal in signals.filter(|&signal| has_default_action(signal)) {
        set_handler(signal, handle_termination as *const () as _);
    }
}

/// Runs `work` to completion, and only then acts on a terminating signal that arrived meanwhile.
pub(crate) fn defer_signals<T>(work: impl FnOnce() -> T) -> T {
    ARE_SIGNALS_DEFERRED.store(true, SeqCst);
    // A handler on another thread may have read the flag just before.
    exit_if_signalled();
    let result = work();
    ARE_SIGNALS_DEFERRED.store(false, SeqCst);
    exit_if_signalled();
    result
}

/// Registers `path` for removal on a fatal error.
pub(crate) fn remove_file_on_exit(path: &Path) {
    handle_terminating_signals();
    if let Ok(path) = CString::new(path.as_os_str().as_bytes()) {
        TEMPORARY_FILE.store(path.into_raw(), SeqCst);
    }
}

/// Sets whether a fatal error must erase the terminal's current line.
pub(crate) fn set_erase_line_on_exit(must_erase: bool) {
    handle_terminating_signals();
    MUST_ERASE_LINE.store(must_erase, SeqCst);
}

pub(super) fn exit_with_message(message: &str) -> ! {
    static IS_EXITING: AtomicBool = AtomicBool::new(false);
    // Several threads often fail together. The first prints, and the others block until it exits.
    while IS_EXITING.swap(true, SeqCst) {
        // SAFETY: `pause` has no preconditions.
        unsafe { libc::pause() };
    }
    clean_up();
    write_stderr(message);
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(1) }
}

fn write_stderr(text: &str) {
    // SAFETY: the pointer and the length are those of one slice.
    unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
}

extern "C" fn handle_bus_error(_: c_int) {
    exit_with_message("error: an input file shrank, or its disk failed, while it was being read\n")
}

extern "C" fn handle_termination(signal: c_int) {
    PENDING_SIGNAL.store(signal, SeqCst);
    if !ARE_SIGNALS_DEFERRED.load(SeqCst) {
        exit_if_signalled();
    }
}

/// Re-raises the pending signal, so that a shell stops the script or loop that ran this.
fn exit_if_signalled() {
    let signal = PENDING_SIGNAL.load(SeqCst);
    if signal == 0 {
        return;
    }
    clean_up();
    set_handler(signal, libc::SIG_DFL);
    // SAFETY: neither call has preconditions.
    unsafe {
        libc::raise(signal);
        // Process 1 of a container survives that, and exits with the status that a shell would report.
        libc::_exit(128 + signal)
    }
}

fn clean_up() {
    if MUST_ERASE_LINE.load(SeqCst) {
        write_stderr("\r\x1b[2K");
    }
    let path = TEMPORARY_FILE.load(SeqCst);
    if !path.is_null() {
        // SAFETY: it points to a C string that is never freed.
        unsafe { libc::unlink(path) };
    }
}

fn has_default_action(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_DFL
    }
}

fn set_handler(signal: c_int, handler: libc::sighandler_t) {
    // SAFETY: all zeros are a valid `sigaction`. This module passes only the standard dispositions
    // and its own handlers, which are async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler;
        // A handler can raise its own signal at once, and runs even when the stack is full.
        action.sa_flags = libc::SA_NODEFER | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}
