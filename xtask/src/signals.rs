//! Turns termination signals into errors, so that destructors run.
//!
//! A solution runs in its own process group, which Ctrl-C does not reach. This process must
//! therefore survive the signal until it has killed that group and deleted its temporary files.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use signal_hook::consts::signal;

const SIGNALS: &[c_int] = &[
    signal::SIGINT,
    signal::SIGTERM,
    #[cfg(unix)]
    signal::SIGHUP,
];

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes [`check_interrupt`] fail after a termination signal. A signal that the parent process set
/// to be ignored, as `nohup` does, stays ignored.
pub(crate) fn install_handlers() -> Result<()> {
    for &signal in SIGNALS {
        #[cfg(unix)]
        if is_ignored(signal) {
            continue;
        }
        signal_hook::flag::register(signal, Arc::clone(&IS_INTERRUPTED))?;
    }
    Ok(())
}

pub(crate) fn check_interrupt() -> Result<()> {
    ensure!(!IS_INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "signal-hook cannot query a disposition")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: All zeros is a valid `sigaction`. With a null new action, the call only writes to
    // `action`.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
