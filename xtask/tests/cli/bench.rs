//! Tests the harness with shell scripts that mock `grundy` and its peers. No time is asserted.

use crate::{Sandbox, XTASK, assert_contains, run_expecting};

const BENCH: &str = "bench --size 20kB --runs 2 --data data --grundy ./grundy";
/// Answers `grundy GAME QUESTION [FILE]` correctly.
const CORRECT_MOCK: &str = r#"cat $3 | "$XTASK" solve $1"#;

/// Runs `bench` with `script` as `grundy`. The sandbox comes first on `PATH`.
fn run_bench(sandbox: &Sandbox, script: &str, args: &str, exit_code: i32) -> String {
    sandbox.write_script("grundy", script);
    // The baselines compile several times faster without optimization.
    sandbox.write_script("cxx", r#"exec c++ "$@" -O0"#);
    let mut command = sandbox.create_command(XTASK, &format!("{BENCH} {args}"));
    let path = format!(
        "{}:{}",
        sandbox.get_path("").display(),
        std::env::var("PATH").unwrap()
    );
    run_expecting(command.env("CXX", "./cxx").env("PATH", path), exit_code)
}

#[test]
fn each_case_gets_a_row_and_a_bar() {
    let sandbox = Sandbox::new();
    let args = "--peer 'mine@trees=./grundy tree' --chart c.svg deep tree pipe-sorted crlf";
    let output = run_bench(&sandbox, CORRECT_MOCK, args, 0);
    for (case, speed_up_count) in [("deep", 1), ("tree", 2), ("pipe-sorted", 1), ("crlf", 0)] {
        let row = output
            .lines()
            .find(|line| line.starts_with(&format!("| {case} ")));
        assert_eq!(
            row.unwrap().matches("x**").count(),
            speed_up_count,
            "{output}"
        );
    }
    assert_contains(&output, "tree_tuned: ");
    assert!(!output.contains("reference"), "{output}");
    assert_eq!(sandbox.read_file("c.svg").matches('×').count(), 4);
}

#[test]
fn existing_files_are_reused() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("gen star --nodes 101 --counts 1..1 -o data/tree-relabelled.txt");
    assert_contains(
        &run_bench(&sandbox, CORRECT_MOCK, "tree-relabelled", 0),
        " 5050 |",
    );
}

#[test]
fn wrong_answer_fails_the_run() {
    let output = run_bench(
        &Sandbox::new(),
        "echo 123456",
        "deep cyclic sections-tree",
        1,
    );
    assert_contains(&output, "deep, baseline: answered");
    assert_contains(&output, "cyclic: answered 123456, expected ");
    assert_contains(&output, "sections-tree: answered 123456, expected ");
}

#[test]
fn whole_tables_are_checked() {
    let print_table = r#""$XTASK" gen chomp --size 20kB -o /dev/null --question values --answer /dev/stdout --format"#;
    let correct =
        format!("case $4 in *names*) {print_table} names;; *) {print_table} codes;; esac");
    let output = run_bench(&Sandbox::new(), &correct, "chomp-codes chomp-names", 0);
    assert_eq!(output.matches("edges_tuned: ").count(), 2, "{output}");

    let wrong = format!("{print_table} codes | sed '9s/$/0/'");
    let output = run_bench(&Sandbox::new(), &wrong, "chomp-codes adjacency-codes", 1);
    assert_contains(&output, "chomp-codes, baseline: answered");
    assert_contains(&output, "adjacency-codes: answered");
}

#[test]
fn reference_solver_is_timed_without_a_compiler() {
    let sandbox = Sandbox::new();
    sandbox.write_script("grundy", CORRECT_MOCK);
    let mut command = sandbox.create_command(XTASK, &format!("{BENCH} chomp"));
    let output = run_expecting(command.env("CXX", "./missing"), 0);
    assert_contains(&output, "skipping the baselines");
    assert_contains(&output, "reference |");
}

#[test]
fn compressed_file_is_compared_with_a_pipe() {
    let script = r#"{ [ $3 ] && gzip -dc $3 || cat; } | "$XTASK" solve $1"#;
    assert_contains(
        &run_bench(&Sandbox::new(), script, "gzip-sorted", 0),
        "sorted through gzip",
    );
}

#[test]
fn heap_values_are_compared_with_ogsolve() {
    let sandbox = Sandbox::new();
    let grundy = r#"case "$*" in
        "heap values 0.6 --heaps 1048575") printf '1048575\t236\n';;
        "heap values 0.106 --heaps 4194303") printf '4194303\t4\n';;
        "heap values grundy --heaps 1048575") printf '1048575\t129\n';;
        *) printf '1\t1\n';;
    esac"#;
    let ogsolve = r#"case "$*" in
        "0.6 -n 1048575 -m rc") echo ' nimber of 1048575: 236  checksum: 1';;
        "0.106 -n 4194303 -m rc2") echo ' nimber of 4194303: 4  checksum: 1';;
    esac"#;
    sandbox.write_script("ogsolve", ogsolve);
    let output = run_bench(&sandbox, grundy, "heap-0.6 heap-0.106 heap-grundy", 0);
    assert_contains(&output, "Geometric mean speed-up over ogsolve, 2 cases: ");

    let args = "--peer 'ogsolve=echo nimber of 1: 7' heap-0.6 heap-0.376";
    let output = run_bench(&sandbox, grundy, args, 1);
    assert_contains(
        &output,
        "heap-0.6, ogsolve: answered 7, but grundy answered 236",
    );
    assert_contains(&output, "heap-0.376: answered 1, expected 33");
}

#[test]
fn misspelled_scope_is_rejected() {
    let output = Sandbox::new().run_failing(&format!("{BENCH} --peer a@graph=true"));
    assert_contains(&output, "`graph` is not");
}
