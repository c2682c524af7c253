//! A `--reference` script sends a signal to its parent, which is `xtask`.

use crate::{Sandbox, XTASK, assert_contains, run_expecting};

const COMMANDS: [&str; 2] = [
    "gen suite tree --nodes 2..9 --reference ./model -o suite",
    "stress tree --nodes 2..9 --reference ./model --cases 4 --timeout 600 -- echo 1",
];

#[test]
fn nohup_keeps_sighup_ignored() {
    let sandbox = Sandbox::new();
    sandbox.write_script("model", "kill -HUP $PPID; echo 1");
    for args in COMMANDS {
        let args = format!("{} {args}", shlex::try_quote(XTASK).unwrap());
        run_expecting(&mut sandbox.create_command("nohup", &args), 0);
    }
    assert_eq!(sandbox.list_directory("suite").len(), 2 * 15);
}

#[test]
fn sigterm_stops_the_run_and_leaves_no_files() {
    let sandbox = Sandbox::new();
    sandbox.write_script("model", "kill -TERM $PPID; sleep 600");
    for args in COMMANDS {
        assert_contains(&sandbox.run_failing(args), "interrupted");
    }
    assert_eq!(sandbox.list_directory("suite"), [""; 0]);
}
