//! The `console` blocks of the manual: each `$` command must print what follows it.

use std::fs;
use std::os::unix::fs::symlink;

use crate::{Sandbox, get_repository_root};

/// The commands of a page, with their output. A command continues while a quote is open.
fn parse_examples(page: &str) -> Vec<(String, String)> {
    let mut examples = Vec::<(String, String)>::new();
    for block in page.split("```console\n").skip(1) {
        for line in block
            .split_inclusive('\n')
            .take_while(|line| !line.starts_with("```"))
        {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push((command.to_owned(), String::new())),
                (None, Some((command, _))) if shlex::split(command).is_none() => *command += line,
                (None, Some((_, output))) => *output += line,
                (None, None) => panic!("a block starts with a command"),
            }
        }
    }
    examples
}

#[test]
fn examples_print_what_the_manual_says() {
    let docs = fs::read_dir(get_repository_root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in docs.chain([get_repository_root().join("README.md")]) {
        let sandbox = Sandbox::new();
        symlink(
            get_repository_root().join("fixtures"),
            sandbox.path("fixtures"),
        )
        .unwrap();
        for (command, expected) in parse_examples(&fs::read_to_string(&page).unwrap()) {
            let run = sandbox.run(&command);
            assert_eq!(
                run.stdout + &run.stderr,
                expected,
                "{}: {command}",
                page.display()
            );
            count += 1;
        }
    }
    assert!(count > 10, "found only {count} examples");
}

#[test]
fn examples_in_the_help_work() {
    let sandbox = Sandbox::new();
    let help = sandbox.run_ok("grundy --help");
    let examples = help.lines().filter(|line| line.contains("| grundy"));
    let answers: Vec<_> = examples.map(|example| sandbox.run_ok(example)).collect();
    assert_eq!(
        answers,
        [
            "win\nstart\tend\n",
            "start\twin\t1\tend\nmid\twin\t1\tend\nend\tlose\t0\t-\n",
            "win\n1\t2\t1\n3\t-\t1\n",
            "win\nleft\ttop\t1\n"
        ]
    );
}
