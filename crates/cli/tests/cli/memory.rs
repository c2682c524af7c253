//! Graphs that do not fit in the memory that a run may take.

use std::fmt::Write;
use std::io::Read;
use std::process::Stdio;

use itertools::iproduct;

use crate::Sandbox;

const NODE_COUNT: u64 = 1000;
const EDGE_COUNT: u64 = 70_000;

/// Acyclic graphs whose edges spill under `--memory 4MB`.
fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, is_grouped, stride) in [
        ("grouped", true, 7),
        ("scattered", false, 7),
        ("downward", false, 1),
    ] {
        let mut text = "source,target\n".to_owned();
        for edge in 0..EDGE_COUNT {
            let source = 1 + if is_grouped {
                edge * (NODE_COUNT - 1) / EDGE_COUNT
            } else {
                edge * 7919 % (NODE_COUNT - 1)
            };
            let [source, target] =
                [source, edge * edge % 100_003 % source].map(|node| node * stride % NODE_COUNT);
            writeln!(text, "{source},{target}").unwrap();
        }
        sandbox.write(name, text);
    }
    sandbox.run_ok("mkdir spill");
    sandbox
}

#[test]
fn answers_are_the_same_and_no_file_remains() {
    let sandbox = create_sandbox();
    for file in ["grouped", "scattered", "downward"] {
        for subcommand in [
            "values",
            "values --method levels --names",
            "strategy",
            "moves --stone 993 --stone 400",
            "check --connected",
            "values --undirected --allow-cycles --limit 9",
            "values --format sums --names",
            "pack -o - | grundy graph values",
        ] {
            let script = format!("cat {file} | TMPDIR=spill grundy graph {subcommand}");
            let limited = script.replacen(" -o -", " --memory 4MB -o -", 1) + " --memory 4MB";
            assert!(
                sandbox.run_ok(&limited) == sandbox.run_ok(&script),
                "{limited}"
            );
        }
    }
    assert_eq!(sandbox.run_ok("ls -A spill"), "");
}

#[test]
fn a_full_or_missing_disk_is_one_line() {
    let sandbox = create_sandbox();
    let settings = ["ulimit -f 16; TMPDIR=spill", "TMPDIR=absent"];
    for (setting, file) in iproduct!(settings, ["grouped", "scattered", "downward"]) {
        let script =
            format!("cat {file} 2> /dev/null | {{ {setting} grundy graph values --memory 4MB; }}");
        sandbox.assert_fails(&script, &["temporary file", "TMPDIR"]);
        assert_eq!(sandbox.run(&script).stderr.lines().count(), 1);
    }
    assert_eq!(sandbox.run_ok("ls -A spill"), "");
}

/// The one size in the message of a run that exceeds its limit.
#[track_caller]
fn get_suggested_megabytes(sandbox: &Sandbox, script: &str) -> u64 {
    let output = sandbox.run(script);
    assert_eq!((output.status, &*output.stdout), (Some(1), ""), "{script}");
    assert!(output.stderr.contains("larger --memory"), "{output:?}");
    let sizes = output
        .stderr
        .split(' ')
        .filter_map(|word| word.strip_suffix("MB"));
    let [size] = Vec::from_iter(sizes)[..] else {
        panic!("{output:?}")
    };
    size.parse().unwrap()
}

/// The peak resident size of a command that prints more than a pipe holds, once it is printing.
fn measure_peak_megabytes(sandbox: &Sandbox, command: &str) -> u64 {
    let mut shell = sandbox.create_shell(&format!("exec {command}"));
    let mut child = shell.stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    let mut fields = status.split_once("VmHWM:").unwrap().1.split_whitespace();
    fields.next().unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000
}

const MATRIX_BANNER: &str = "%%MatrixMarket matrix coordinate pattern general";

#[test]
#[cfg(target_os = "linux")]
fn the_suggested_size_suffices_and_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "matrix",
        format!("{MATRIX_BANNER}\n2000000 2000000 2\n2 1\n3 2\n"),
    );
    let prefix = "x".repeat(500);
    let names = (0..12_000).map(|edge| format!("a{prefix}{edge} b{prefix}{edge}\n"));
    sandbox.write(
        "names",
        format!("source target\n{}", String::from_iter(names)),
    );
    for arguments in ["strategy matrix", "values < names"] {
        let command = format!("grundy graph {arguments} --memory");
        let size = get_suggested_megabytes(&sandbox, &format!("{command} 20MB"));
        let peak = measure_peak_megabytes(&sandbox, &format!("{command} {size}MB"));
        assert!(
            peak <= size && size < 200,
            "{arguments}: {peak} of {size} MB"
        );
    }
}

#[test]
fn a_position_that_does_not_fit_gets_a_size() {
    let sandbox = Sandbox::new();
    sandbox.write("sparse", "400000000 1\n2 1\n");
    let script = "grundy graph moves sparse --sections edges --stone 2 --memory 30MB";
    assert!(get_suggested_megabytes(&sandbox, script) > 400);
}

#[test]
fn a_pipe_gets_a_size_from_its_header_or_a_way_to_find_one() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "matrix",
        format!("{MATRIX_BANNER}\n9000000 9000000 2\n1 2\n3 2\n"),
    );
    let script = "cat matrix | grundy graph strategy --memory 50MB";
    assert!(get_suggested_megabytes(&sandbox, script) > 9 * 8);
    sandbox.assert_fails(
        "seq -f %0900g 99999 2> /dev/null | sed 's/^/a b/' | grundy graph values --memory 20MB",
        &["out of memory", "pipe", "with a file"],
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_systems_limit_gets_no_hint_of_a_larger_memory_option() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "matrix",
        format!("{MATRIX_BANNER}\n90000000 90000000 1\n1 2\n"),
    );
    sandbox.write("star", format!("4000000\n{}", "1 ".repeat(3_999_999)));
    for (limit, command) in [
        (100_000, "graph strategy matrix"),
        (100_000, "graph strategy matrix --memory 9GB"),
        (30_000, "tree check star --sections parents"),
    ] {
        let script = format!("ulimit -d {limit}; grundy {command}");
        let message = sandbox.run(&script).stderr;
        assert!(
            message.contains("out of memory") && message.contains("raise"),
            "{message}"
        );
        assert!(!message.contains("larger --memory"), "{message}");
    }
}

#[test]
fn long_rows_are_written_in_parts_under_a_small_limit() {
    let (sandbox, prefix) = (Sandbox::new(), "x".repeat(900));
    let rows = (0..1500).map(|node| format!("a {prefix}{node}\n"));
    sandbox.write("names", String::from_iter(rows));
    for options in ["--json", "--limit 1001"] {
        let script = format!("grundy graph values names {options}");
        assert!(sandbox.run_ok(&format!("{script} --memory 20MB")) == sandbox.run_ok(&script));
    }
}

#[test]
fn a_file_is_read_without_address_space_to_map_it() {
    let sandbox = Sandbox::new();
    let padding = " ".repeat(1 << 10) + "\n";
    sandbox.write(
        "padded",
        format!("3 2\n1 1 1\n2 1\n{}3 2\n", padding.repeat(100 << 10)),
    );
    let summary = sandbox.run_ok("ulimit -v 100000; grundy graph check padded --json");
    assert!(summary.contains(r#""method":"sweep""#), "{summary}");
}
