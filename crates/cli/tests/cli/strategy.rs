//! `graph strategy` with ends files, selected nodes and each output syntax.

use crate::Sandbox;

fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.csv", "from,to\n30,20\n30,10\n20,5\n");
    sandbox
}

#[test]
fn ends_files_have_the_syntax_of_stones_files() {
    let sandbox = create_sandbox();
    for ends in [
        "10,draw\n5,lose\n",
        "outcome;node\r\nDraw;10\r\ndraw;10.0\r\n",
        "# full\n10 \"draw\"\n",
    ] {
        sandbox.write("ends.txt", ends);
        let line = sandbox.run_ok("cat game.csv | grundy graph strategy --ends ends.txt --from 30");
        assert_eq!(line, "30\tdraw\t-\t10\n10\tdraw\t-\t-\n", "{ends}");
    }
}

#[test]
fn invalid_ends_are_rejected() {
    let sandbox = create_sandbox();
    for (ends, parts) in [
        ("20,win\n", ["node 20", "has moves"]),
        ("10,win\n11,win\n", ["ends.txt:2:1", "`11`"]),
        ("10,win\n5,even\n", ["ends.txt:2:3", "`even`"]),
        ("10,win\n10,lose\n", ["ends.txt:2:4", "one outcome"]),
        ("10\n", ["ends.txt:1:1", "two columns"]),
    ] {
        sandbox.write("ends.txt", ends);
        sandbox.assert_fails("grundy graph strategy game.csv --ends ends.txt", &parts);
    }
}

#[test]
fn every_output_marks_missing_fields() {
    let sandbox = create_sandbox();
    for name in ["out.csv", "out.json", "out.npy"] {
        sandbox.run_ok(&format!(
            "grundy graph strategy game.csv --from 20 -o {name}"
        ));
    }
    assert_eq!(
        sandbox.read("out.csv"),
        b"node,outcome,moves,next\n20,win,1,5\n5,lose,0,-\n"
    );
    let object: serde_json::Value = serde_json::from_slice(&sandbox.read("out.json")).unwrap();
    assert_eq!(
        object["strategy"][1],
        serde_json::json!({"node": 5, "outcome": "lose", "moves": 0, "next": null})
    );
    let lose = "lose"
        .chars()
        .flat_map(|letter| u32::from(letter).to_le_bytes())
        .collect();
    let last = [
        5_i64.to_le_bytes().to_vec(),
        lose,
        vec![0; 8],
        vec![0xff; 8],
    ]
    .concat();
    let array = sandbox.read("out.npy");
    let types = "[('node', '<u8'), ('outcome', '<U4'), ('moves', '<i8'), ('next', '<i8')]";
    assert!(array.ends_with(&last) && String::from_utf8_lossy(&array).contains(types));
    assert!(
        array
            .windows(16)
            .any(|bytes| bytes == b"w\0\0\0i\0\0\0n\0\0\0\0\0\0\0")
    );
    sandbox.assert_fails(
        "echo 7,9223372036854775808 | grundy graph strategy --format edges -o out.npy",
        &["2^63"],
    );
}

#[test]
fn selected_nodes_are_listed_in_the_given_order() {
    let sandbox = create_sandbox();
    for (arguments, expected) in [
        ("values --node 30 --node 5 --node 30", "30 2\n5 0\n30 2\n"),
        ("values --names --node 5 --node 20", "5 0\n20 1\n"),
        ("values --node 20 --node 5 --limit 1", "20 1\n"),
        ("strategy --node 30 --node 10", "30 win 1 10\n10 lose 0 -\n"),
    ] {
        let output = sandbox.run_ok(&format!("grundy graph {arguments} game.csv"));
        assert_eq!(output.replace('\t', " "), expected, "{arguments}");
    }
    for option in ["", "--names"] {
        let script = format!("grundy graph values game.csv --node 5 --node 6 {option}");
        sandbox.assert_fails(&script, &["--node", "no node `6`"]);
    }
    sandbox.run_ok("grundy graph values game.csv --node 20 -o out.npy");
    let array = sandbox.read("out.npy");
    assert!(String::from_utf8_lossy(&array).contains("'shape': (1,)"));
    assert_eq!(&array[128..], [20, 1].map(u64::to_le_bytes).as_flattened());
}
