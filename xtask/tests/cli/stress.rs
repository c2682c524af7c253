use crate::{Sandbox, XTASK, assert_contains};

#[test]
fn correct_solution_passes() {
    let xtask = shlex::try_quote(XTASK).unwrap();
    for (layout, limits) in [
        ("graph", "--edges 0..99 --simple"),
        (
            "graph --sections edges,counts",
            "--edges 0..99 --allow-cycles",
        ),
        ("graph --sections edges", "--edges 0..99 --numbering random"),
        ("tree", ""),
        ("tree --toward root", ""),
        ("tree --sections counts,edges", "--counts 0.."),
    ] {
        let args = format!(
            "stress {layout} --nodes 2..50 {limits} --cases 54 --timeout 600 -- {xtask} solve {layout}"
        );
        let output = Sandbox::new().run_ok(&args);
        assert!(output.starts_with("Passed 54 cases.\n"), "{output}");
    }
}

#[test]
fn solution_for_the_other_direction_fails() {
    let xtask = shlex::try_quote(XTASK).unwrap();
    let output = Sandbox::new().run_failing(&format!(
        "stress tree --toward root --timeout 600 -- {xtask} solve tree"
    ));
    assert_contains(&output, "--toward root");
    assert_contains(&output, "the solution failed on failure.in");
}

#[test]
fn missing_program_is_an_error_and_not_a_verdict() {
    let output = Sandbox::new().run_failing("stress tree -- ./missing");
    assert_contains(&output, "cannot run ./missing");
    assert!(!output.contains("Failed on"), "{output}");
}

/// Solutions written as shell scripts.
#[cfg(unix)]
mod scripts {
    use std::{fs, thread};

    use crate::{Sandbox, assert_contains, run_expecting};

    const STRESS: &str = "stress --timeout 600 --shrink-time 600";

    #[test]
    fn whitespace_is_ignored() {
        let script = r#"'printf "\n \t%s \t\r\n\n" $("$XTASK" solve tree)'"#;
        let output = Sandbox::new().run_ok(&format!("{STRESS} tree --cases 4 -- sh -c {script}"));
        assert!(
            output.starts_with("Passed 4 cases.\nnote: ran only 2 "),
            "{output}"
        );
    }

    #[test]
    fn reference_option_replaces_the_answer() {
        let sandbox = Sandbox::new();
        let stress = format!("{STRESS} tree --nodes 12..20 --counts 3..9 --cases 4 --reference");
        sandbox.run_ok(&format!(
            "{stress} 'sed -n 2p' -- sh -c 'sed -n 2p | xargs -n 1'"
        ));
        let output = sandbox.run_failing(&format!("{stress} 'sed -n 2p' -- sed -n '2s/$/0/p'"));
        assert_contains(
            &output,
            "After 11 matching tokens:\nExpected: 3\nReceived: 30\n",
        );
        assert!(!output.contains("timed out"), "{output}");
        assert_contains(
            &sandbox.run_failing(&format!("{stress} false -- true")),
            "--reference failed: crash",
        );
    }

    #[test]
    fn checker_decides_the_verdict() {
        let sandbox = Sandbox::new();
        // Any output from 1 to the node count is correct, and the reference prints 1.
        let checker = r#"read n < $1; read output < $2; [ "$(cat $3)" = 1 ] || exit 3
            [ $output -le $n ] || { echo "$output is above $n" >&2; exit 1; }"#;
        sandbox.write_script("check", checker);
        let stress = format!("{STRESS} tree --cases 4 --checker ./check --reference");
        sandbox.run_ok(&format!("{stress} 'echo 1' -- head -n 1"));
        let output = sandbox.run_failing(&format!("{stress} 'echo 1' -- echo 3"));
        assert_contains(&output, "Received: 3\nChecker: 3 is above 2\n");
        let output = sandbox.run_failing(&format!("{stress} 'echo 2' -- echo 1"));
        assert_contains(&output, "--checker failed: crash (exit status: 3)");
        assert!(!output.contains("Failed on"), "{output}");
    }

    #[test]
    fn solution_that_assumes_downward_edges_fails() {
        let sandbox = Sandbox::new();
        let stress = format!(
            "{STRESS} graph --sections edges --nodes 1..9 --edges 0..20 --cases 20 --reference true"
        );
        let solution = "-- awk 'NR > 1 && $1 < $2'";
        sandbox.run_ok(&format!("{stress} {solution}"));
        for option in ["--numbering random", "--allow-cycles"] {
            sandbox.run_failing(&format!("{stress} {option} {solution}"));
            assert_eq!(sandbox.read_file("failure.in"), "2 1\n1 2\n");
        }
    }

    #[test]
    fn solution_with_32_bit_counts_fails_on_a_random_case() {
        let sandbox = Sandbox::new();
        let script = r#"read n; read counts
            { echo $n; for count in $counts; do echo $((count % 4294967296)); done; cat; } | "$XTASK" solve tree"#;
        sandbox.write_script("solution", script);
        let args =
            "stress tree --counts 0..1000000000000000000 --cases 24 --timeout 600 --shrink-time 0";
        assert_contains(
            &sandbox.run_failing(&format!("{args} -- ./solution")),
            "--plant high-bits",
        );
    }

    #[test]
    fn wrong_answer_is_shrunk_saved_and_shown() {
        let sandbox = Sandbox::new();
        let output = sandbox.run_failing(&format!("{STRESS} tree -- echo 99"));
        assert_eq!(sandbox.read_file("failure.in"), "2\n1 1\n1\n");
        assert_contains(&output, "nodes to 2 nodes, saved as failure.in");
        assert_contains(&output, "2\n1 1\n1\n\nExpected: 0\nReceived: 99\n");
        let output =
            sandbox.run_failing(&format!("{STRESS} graph --nodes 2..2 --edges 1..1 -- true"));
        assert_contains(&output, "found: 2 nodes and 1 edge, saved as failure.in");
    }

    #[test]
    fn crash_is_shown_with_its_message() {
        let output =
            Sandbox::new().run_failing(&format!("{STRESS} tree -- sh -c 'echo oops >&2; exit 3'"));
        assert_contains(&output, "crash (exit status: 3)\noops");
    }

    #[test]
    fn timeout_kills_the_children_of_the_solution() {
        let sandbox = Sandbox::new();
        run_expecting(&mut sandbox.create_command("mkfifo", "pipe"), 0);
        // The read ends when the last writer exits. A child that survives writes a second line.
        let pipe = sandbox.get_path("pipe");
        let reader = thread::spawn(|| fs::read_to_string(pipe).unwrap());
        let script = "'(echo started; sleep 20; echo survived) > pipe & wait'";
        let output = sandbox.run_failing(&format!(
            "stress graph --timeout 1 --shrink-time 0 -- sh -c {script}"
        ));
        assert_contains(&output, "timeout after 1s");
        assert_contains(&output, "Shrinking timed out");
        assert_eq!(reader.join().unwrap(), "started\n");
    }
}
