//! Failures of the system and signals: each ends the run cleanly, and damages no file.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use crate::{Sandbox, format_path_graph};

/// Holds `graph.txt`, whose answers overflow a pipe, and `old.txt`.
fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("graph.txt", format_path_graph(30_002));
    sandbox.write("old.txt", "old");
    sandbox
}

#[track_caller]
fn assert_unchanged(sandbox: &Sandbox) {
    assert_eq!(
        (sandbox.count_files(), &*sandbox.read("old.txt")),
        (2, &b"old"[..])
    );
}

#[test]
fn a_mapped_file_shrinks() {
    let graph = format_path_graph(300_002);
    // Losing whole pages raises a signal, and losing a few bytes does not.
    for removed_len in [3, 3_000_000] {
        // `moves` reads a sorted file again as it prints, and the pipe blocks it.
        let sandbox = Sandbox::new();
        sandbox.write("graph.txt", &graph);
        let mut shell = sandbox.create_shell("exec grundy graph moves graph.txt");
        let mut child = shell
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let file = File::options()
            .write(true)
            .open(sandbox.path("graph.txt"))
            .unwrap();
        file.set_len(file.metadata().unwrap().len() - removed_len)
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("shrank"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_runs_out() {
    let sandbox = create_sandbox();
    let huge =
        "printf '%%%%MatrixMarket matrix coordinate pattern general\\n4000000000 4000000000 0'";
    for limit in ["-v", "-d"] {
        let script = format!("ulimit {limit} 500000; {huge} | grundy graph values -o old.txt");
        sandbox.assert_fails(&script, &["out of memory"]);
    }
    assert_unchanged(&sandbox);
}

#[test]
#[cfg(target_os = "linux")]
fn a_declared_size_allocates_nothing() {
    let sandbox = Sandbox::new();
    for (subcommand, header) in [
        ("graph removals", "4000000000 9000000000"),
        ("tree swaps", "4000000000"),
    ] {
        let script = format!("ulimit -d 100000; echo {header} 1 2 3 | grundy {subcommand}");
        sandbox.assert_fails(&script, &["4000000000 stone counts", "after 3"]);
    }
    for (game, sections, text) in [
        ("tree", "parents", "4000000000 1 1"),
        ("tree", "edges", "4000000000 1 2"),
        ("graph", "edges", "4000000000 9000000000 2 1"),
        ("graph", "edges,counts", "4000000000 1 2 1 1"),
    ] {
        sandbox.write("short.txt", text);
        let command = format!("grundy {game} check --sections {sections}");
        for script in [
            format!("ulimit -d 100000; {command} short.txt"),
            format!("ulimit -d 100000; cat short.txt | {command}"),
        ] {
            sandbox.assert_fails(&script, &["ends after"]);
        }
    }
}

#[test]
fn the_disk_is_full() {
    let sandbox = create_sandbox();
    for command in ["values", "pack"] {
        let script = format!("ulimit -f 16; grundy graph {command} graph.txt -o old.txt");
        sandbox.assert_fails(&script, &["cannot write to old.txt"]);
    }
    assert_unchanged(&sandbox);
}

#[test]
fn the_pipe_is_closed() {
    let script = "{ grundy graph values graph.txt; echo $? > status; } | head -n 1; cat status";
    assert_eq!(create_sandbox().run_ok(script), "1\t0\n0\n");
}

/// Starts a script that waits for input with its output unfinished, until the pipe is dropped.
fn start_writing(sandbox: &Sandbox, script: &str) -> (Child, PipeWriter) {
    let (input, writer) = io::pipe().unwrap();
    let mut child = sandbox.create_shell(script).stdin(input).spawn().unwrap();
    while sandbox.count_files() == 2 {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(1));
    }
    (child, writer)
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_removes_the_temporary_file() {
    use libc::*;
    let harmless = [SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGPIPE, SIGXFSZ];
    let excluded = [SIGKILL, SIGBUS, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU];
    let signals = (1..32).chain([SIGRTMIN(), SIGRTMAX()]);
    let sandbox = create_sandbox();
    for signal in signals.filter(|signal| !harmless.contains(signal) && !excluded.contains(signal))
    {
        // The test runner may ignore some signals.
        let script = "ulimit -c 0; exec env --default-signal grundy graph values -o old.txt";
        let (mut child, _input) = start_writing(&sandbox, script);
        sandbox.run_ok(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_unchanged(&sandbox);
    }
}

#[test]
fn a_signal_is_ignored_or_harmless() {
    let sandbox = create_sandbox();
    let script = "trap '' HUP; exec grundy graph values -o old.txt";
    let (mut child, mut input) = start_writing(&sandbox, script);
    sandbox.run_ok(&format!("kill -HUP {0}; kill -WINCH {0}", child.id()));
    input.write_all(b"a b\n").unwrap();
    drop(input);
    assert!(child.wait().unwrap().success());
    assert_eq!(sandbox.read("old.txt"), b"a\t1\nb\t0\n");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs user namespaces"]
fn a_signal_terminates_process_1() {
    let sandbox = create_sandbox();
    let script = "exec unshare -rpf grundy graph values -o old.txt";
    let (mut child, _input) = start_writing(&sandbox, script);
    let status = format!("^PPid:.{}$", child.id());
    sandbox.run_ok(&format!(
        "kill -TERM $(grep -sl '{status}' /proc/[0-9]*/status | cut -d / -f 3)"
    ));
    assert_eq!(child.wait().unwrap().code(), Some(128 + libc::SIGTERM));
    assert_unchanged(&sandbox);
}

#[test]
fn standard_output_is_not_writable() {
    let sandbox = create_sandbox();
    for redirection in ["1< old.txt", ">&-", "<&- >&-"] {
        for command in [
            "graph removals graph.txt",
            "graph pack graph.txt -o -",
            "graph values graph.txt -o /dev/stdout",
            "completions bash",
        ] {
            let script = format!("grundy {command} {redirection}");
            sandbox.assert_fails(&script, &["cannot write to", "not open for writing"]);
        }
    }
    assert_unchanged(&sandbox);
    sandbox.run_ok("grundy graph removals graph.txt 1<> /dev/null");
    let script = "grundy graph removals graph.txt -o old.txt >&-; cat old.txt";
    assert_eq!(sandbox.run_ok(script), "15001\n");
}

#[test]
fn the_output_is_an_input() {
    let sandbox = create_sandbox();
    for arguments in ["old.txt", "< old.txt", "graph.txt --stones ./old.txt"] {
        sandbox.assert_fails(
            &format!("grundy graph values {arguments} -o old.txt"),
            &["also an input"],
        );
        let script = format!("grundy graph values {arguments} >> old.txt");
        sandbox.assert_fails(&script, &["standard output", "also an input"]);
    }
    for command in ["graph strategy graph.txt --ends", "tree swaps"] {
        let script = format!("grundy {command} old.txt >> old.txt");
        sandbox.assert_fails(&script, &["also an input"]);
    }
    sandbox.assert_fails("echo 1 | grundy graph values -o old.txt", &["<stdin>"]);
    assert_unchanged(&sandbox);
}

#[test]
fn the_input_is_not_a_regular_file() {
    let sandbox = create_sandbox();
    sandbox.assert_fails("grundy tree swaps .", &["directory"]);
    sandbox.assert_fails("grundy tree swaps absent.txt", &["absent.txt"]);
    let script = "mkfifo fifo; cat graph.txt > fifo & grundy graph removals fifo";
    assert_eq!(sandbox.run_ok(script), "15001\n");
}

#[test]
fn a_token_never_ends() {
    let sandbox = Sandbox::new();
    for subcommand in [
        "tree swaps",
        "graph removals",
        "graph values",
        "graph values --format mtx",
    ] {
        for digit in ["0", "a"] {
            let script = format!("tr '\\0' {digit} < /dev/zero 2> /dev/null | grundy {subcommand}");
            sandbox.assert_fails(&script, &["<stdin>:1:1"]);
        }
    }
}

#[test]
fn bad_usage_has_its_own_status() {
    for arguments in [
        "graph",
        "graph pack",
        "graph values --stones -",
        "graph check --strict --format mtx",
        "tree draw --depth 1",
        "graph draw --best-only",
        "graph strategy --from 1 --node 1",
    ] {
        let run = Sandbox::new().run(&format!("grundy {arguments}"));
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{arguments}");
    }
}
