//! `grundy heap`. The library's tests check the values themselves.

use serde_json::{Value, json};

use crate::Sandbox;

fn run_json(sandbox: &Sandbox, script: &str) -> Value {
    serde_json::from_str(&sandbox.run_ok(script)).unwrap()
}

#[test]
fn values_cover_a_range_a_heap_or_a_limit() {
    let sandbox = Sandbox::new();
    for (arguments, expected) in [
        ("0.77 --heaps 3..5", "3\t3\n4\t1\n5\t4\n"),
        (".77 --heaps 70", "70\t6\n"),
        (
            "subtract:1 --heaps 18446744073709551614..",
            "18446744073709551614\t0\n18446744073709551615\t1\n",
        ),
        // Only the listed heaps are computed.
        ("grundy --heaps 2.. --limit 2", "2\t0\n3\t1\n"),
        ("grundy --heaps .. --limit 0", ""),
    ] {
        assert_eq!(
            sandbox.run_ok(&format!("grundy heap values {arguments}")),
            expected
        );
    }
}

#[test]
fn many_rows_are_the_same_for_any_thread_count() {
    let sandbox = Sandbox::new();
    let expected: String = (7..=50_000)
        .map(|heap| format!("{heap}\t{}\n", heap % 301))
        .collect();
    for threads in [1, 2] {
        let script =
            format!("grundy heap values subtract:1..300 --heaps 7..50000 --threads {threads}");
        assert!(sandbox.run_ok(&script) == expected);
    }
}

#[test]
fn json_has_large_integers_as_strings() {
    let sandbox = Sandbox::new();
    assert_eq!(
        run_json(
            &sandbox,
            "grundy heap values subtract:1 --heaps 9007199254740991..9007199254740992 --json"
        ),
        json!({"values": [{"heap": 9_007_199_254_740_991_u64, "value": 1}, {"heap": "9007199254740992", "value": 0}]})
    );
    assert_eq!(
        run_json(
            &sandbox,
            "grundy heap moves 0.77 1000000000000000000 --limit 1 --json"
        ),
        json!({
            "nim_sum": 1,
            "outcome": "win",
            "moves": [{"heap": "1000000000000000000", "parts": [1, "999999999999999997"]}],
        })
    );
}

#[test]
fn an_unproved_period_is_missing() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run_ok("grundy heap period 0.77 --max-heap 120"),
        "preperiod\t-\nperiod\t-\nmax_value\t8\ncomputed_heaps\t121\n"
    );
    assert_eq!(
        run_json(&sandbox, "grundy heap period 0.77 --max-heap 120 --json"),
        json!({"preperiod": null, "period": null, "max_value": 8, "computed_heaps": 121})
    );
}

#[test]
fn moves_are_distinct_and_list_their_parts() {
    let sandbox = Sandbox::new();
    for (heaps, expected) in [
        ("1 1 1", "win\n1\n"),
        ("3", "win\n3\t1\t1\n"),
        ("2 1", "win\n2\t1\n"),
        ("9 9 0", "lose\n"),
    ] {
        assert_eq!(
            sandbox.run_ok(&format!("grundy heap moves 0.77 {heaps}")),
            expected
        );
    }
}

#[test]
fn the_extension_of_an_output_file_selects_its_format() {
    let sandbox = Sandbox::new();
    let script = "grundy heap values 0.77 --heaps 4..5 -o";
    assert_eq!(
        sandbox.run_ok(&format!("{script} x.csv.gz && gzip -dc x.csv.gz")),
        "heap,value\n4,1\n5,4\n"
    );
    sandbox.run_ok(&format!("{script} x.npy"));
    assert!(
        sandbox
            .read("x.npy")
            .ends_with(&[4, 1, 5, 4].map(u64::to_le_bytes).concat())
    );
}

#[test]
fn bad_arguments_are_usage_errors() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("values 0.8 --heaps 5", "subtract:1..10,15"),
        ("period subtract:0", "subtract:1..10,15"),
        ("values 0.77 --heaps 5..3", "MIN is greater than MAX"),
        ("moves 0.77", "<HEAP>"),
    ] {
        let run = sandbox.run(&format!("grundy heap {arguments}"));
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{arguments}");
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn a_run_that_exceeds_its_memory_says_how_far_it_got() {
    let sandbox = Sandbox::new();
    let script =
        "grundy heap moves subtract:1..1000000000000 1000000000000000000 --memory 10MB -o x";
    sandbox.assert_fails(script, &["heaps prove no period", "larger --memory"]);
    assert_eq!(sandbox.count_files(), 0);
    let message = sandbox.run(script).stderr;
    let heap_count = message.split(' ').find_map(|word| word.parse::<u64>().ok());
    assert!(matches!(heap_count, Some(100_000..10_000_000)), "{message}");
}

#[test]
fn a_plot_has_a_dot_for_each_of_a_few_heaps() {
    let svg = Sandbox::new().run_ok("grundy heap plot subtract:1 --heaps 10..13");
    assert!(
        svg.contains("d='M100.0 300.0h0M300.0 100.0h0M500.0 300.0h0M700.0 100.0h0'"),
        "{svg}"
    );
}

#[test]
fn a_plot_of_all_heaps_shows_the_preperiod_and_the_period() {
    let svg = Sandbox::new().run_ok("grundy heap plot 0.77 --heaps ..");
    assert!(svg.len() < 5000 && svg.ends_with("</svg>\n"), "{svg}");
    for value in 0..=8 {
        let run_len = if [1, 2, 4, 7, 8].contains(&value) {
            200
        } else {
            1
        };
        let run = format!("M0 {value}h{run_len}");
        assert!(svg.split_inclusive('\'').any(|text| text.contains(&format!("{run}M")) || text.ends_with(&format!("{run}'"))), "{run}: {svg}");
    }
}

#[test]
fn the_manual_has_the_current_plot() {
    let expected =
        std::fs::read_to_string(crate::get_repository_root().join("docs/grundys-game.svg"))
            .unwrap();
    assert!(Sandbox::new().run_ok("grundy heap plot grundy --heaps 0..100000") == expected);
}
