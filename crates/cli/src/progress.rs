//! The progress bar, which a terminal shows once a run has lasted a second.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use grundy_runtime::tasks::lock;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::fatal;

const INITIAL_DELAY: Duration = Duration::from_secs(1);
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);

/// The thread that draws the bar. It stops when the sender is dropped.
static DRAW_THREAD: Mutex<Option<(Sender<()>, JoinHandle<()>)>> = Mutex::new(None);

/// Starts the bar, and returns the counter that it shows. `template` words the count in indicatif's
/// syntax, as in `{human_pos} of {human_len} heaps`.
pub(crate) fn start_bar(template: &'static str, total: Option<u64>) -> Arc<AtomicU64> {
    let counter = Arc::new(AtomicU64::new(0));
    if io::stderr().is_terminal() {
        let (sender, receiver) = mpsc::channel();
        let shown_counter = Arc::clone(&counter);
        let draw = move || draw_bar(template, total, &shown_counter, &receiver);
        // The bar is optional, so a failure to start its thread is not an error.
        let thread = thread::Builder::new().spawn(draw).ok();
        *lock(&DRAW_THREAD) = thread.map(|thread| (sender, thread));
    }
    counter
}

/// Erases the bar permanently. Call it before writing anything else to the terminal.
pub(crate) fn stop_bar() {
    if let Some((sender, thread)) = lock(&DRAW_THREAD).take() {
        drop(sender);
        let _ = thread.join();
    }
}

fn draw_bar(template: &str, total: Option<u64>, counter: &AtomicU64, stop: &Receiver<()>) {
    let wait = |timeout| stop.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
    let mut is_running = wait(INITIAL_DELAY);
    if !is_running {
        return;
    }
    fatal::set_erase_line_on_exit(true);
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr());
    let bar = bar.with_elapsed(INITIAL_DELAY);
    while is_running {
        let count = counter.load(Ordering::Relaxed);
        let status = match total {
            None => template.to_owned(),
            // The header of a file is not counted, so `count` may never reach `total`.
            Some(total) if count < total - total / 100 => format!("[{{bar:30}}] {template}"),
            Some(_) => "working".to_owned(),
        };
        let style = ProgressStyle::with_template(&format!("{{spinner}} {status}, {{elapsed}}"));
        bar.set_style(style.expect("the template is valid").progress_chars("=> "));
        bar.set_position(count);
        // The bar leaves the cursor at the right margin, where an echoed `^C` would start a new line.
        let _ = io::stderr().write_all(b"\r");
        is_running = wait(REFRESH_INTERVAL);
    }
    bar.finish_and_clear();
    fatal::set_erase_line_on_exit(false);
}
