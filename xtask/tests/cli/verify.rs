use crate::{Sandbox, assert_contains};

/// These hashes pin the generator's bytes on every platform that runs the tests.
#[test]
fn sample_cases_match_the_manifest() {
    let names = ["graph", "tree", "cyclic", "game", "sums", "sections"]
        .map(|name| format!("sample-{name}"));
    let output = Sandbox::new().run_ok(&format!("verify {}", names.join(" ")));
    assert_eq!(output.matches("ok ").count(), names.len());
}

fn create_sandbox(gen_args: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_file(
        "m.toml",
        &format!("[[case]]\nname = 'a'\narguments = '{gen_args}'\n"),
    );
    sandbox
}

#[test]
fn changed_case_is_reported_and_can_be_updated() {
    let sandbox = create_sandbox("star --nodes 3 --counts 1..1");
    assert_contains(
        &sandbox.run_failing("verify --manifest m.toml"),
        "MISMATCH a",
    );
    sandbox.run_ok("verify --manifest m.toml --update");
    assert_contains(&sandbox.read_file("m.toml"), "answer = 3");
    sandbox.run_ok("verify --manifest m.toml -o kept");
    assert_eq!(sandbox.read_file("kept/a.txt"), "3\n1 1 1\n1 1\n");
}

#[cfg(unix)]
#[test]
fn product_tables_are_compared_for_every_method_and_thread_count() {
    let sandbox = create_sandbox("chain --nodes 2 --counts 1..1");
    sandbox.run_ok("verify --manifest m.toml --update");
    let script = r#"case "$*" in
        *removals*) echo 1;;
        *"search --threads 1") printf '1\t0\n2\t2\n';;
        *) printf '1\t0\n2\t1\n';;
    esac"#;
    sandbox.write_script("grundy", script);
    let verify = "verify --manifest m.toml --product --grundy ./grundy";
    assert_eq!(
        sandbox.run_ok(&format!("{verify} --methods auto,levels")),
        "ok       a\n"
    );
    let expected = r#"MISMATCH a
  values --method search --threads 1: line 2 is "2\t2\n", expected "2\t1\n"
error"#;
    let output = sandbox.run_failing(verify);
    assert!(output.starts_with(expected), "{output}");
}
