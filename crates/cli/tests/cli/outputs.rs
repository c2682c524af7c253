//! The syntax of each kind of output.

use std::collections::{BTreeSet, HashSet};
use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::{Sandbox, format_path_graph};

const SPECIAL_NAMES: &str = "from,to\n\"a,\"\"b\"\"\",=1+1\n=1+1,\"<i>\t\\\n\"\n";

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("special.csv", SPECIAL_NAMES);
    let run_graph = |arguments| sandbox.run_ok(&format!("grundy graph {arguments}"));
    assert_eq!(
        run_graph("values special.csv"),
        "a,\"b\"\t0\n=1+1\t1\n<i>\\t\\\\\\n\t0\n"
    );
    assert_eq!(
        run_graph("values special.csv -o out.csv; cat out.csv"),
        "node,value\n\"a,\"\"b\"\"\",0\n'=1+1,1\n\"<i>\t\\\n\",0\n"
    );
    let object: Value =
        serde_json::from_str(&run_graph("moves special.csv --json --stone =1+1")).unwrap();
    assert_eq!(
        object["moves"],
        json!([{ "from": "=1+1", "to": "<i>\t\\\n" }])
    );
    let picture = run_graph("draw special.csv");
    assert!(
        picture.contains("<b>a,&quot;b&quot;</b>") && picture.contains(r"<b>&lt;i&gt;\\t\\\\n</b>"),
        "{picture}"
    );
}

#[test]
fn different_names_stay_different_in_json() {
    let names: [(&[u8], &str); 6] = [
        (b"\xff", r"\xff"),
        (br"\xff", r"\x5cxff"),
        (br"\x5cxff", r"\x5cx5cxff"),
        (b"\\\xff", r"\\xff"),
        (br"\\xff", r"\\x5cxff"),
        (r"é:\xfiles\x41\".as_bytes(), r"é:\xfiles\x41\"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write(
        "names.txt",
        names
            .map(|(name, _)| [b"a ", name, b"\n"].concat())
            .concat(),
    );
    let object = sandbox.run_ok("grundy graph moves names.txt --names --stone a --json");
    let object: Value = serde_json::from_str(&object).unwrap();
    assert_eq!(
        object["moves"],
        json!(names.map(|(_, to)| json!({ "from": "a", "to": to })))
    );
}

#[test]
fn json_escapes_every_ascii_character() {
    let name = String::from_iter((1..128).map(char::from));
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.csv",
        format!("from,to\na,\"a{}\"\n", name.replace('"', "\"\"")),
    );
    let object = sandbox.run_ok("grundy graph values in.csv --names --json");
    let object: Value = serde_json::from_str(&object).unwrap();
    assert_eq!(object["values"][1]["node"], format!("a{name}"));
}

#[test]
fn numbers_of_every_length_are_printed_in_full() {
    let powers = (0..20).map(|exponent| 10_u64.pow(exponent));
    let numbers = powers.flat_map(|power| [power - 1, power, power + power / 81 * 19]);
    let numbers = BTreeSet::from_iter(numbers.chain([u64::MAX]));
    let rows = String::from_iter(numbers.iter().skip(1).map(|number| format!("{number} 0\n")));
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", format!("source target\n{rows}"));
    let expected = numbers
        .iter()
        .map(|&number| format!("{number}\t{}\n", number.min(1)));
    assert_eq!(
        sandbox.run_ok("grundy graph values in.txt"),
        String::from_iter(expected)
    );
}

#[test]
fn json_has_integers_from_2_to_the_53_as_strings() {
    let run_json = |input: String, arguments| -> Value {
        let script = format!("echo {input} | grundy {arguments} --json");
        serde_json::from_str(&Sandbox::new().run_ok(&script)).unwrap()
    };
    let limit = 1_u64 << 53;
    for (number, expected, small_node) in [
        (limit - 1, json!(limit - 1), json!(5)),
        (limit, json!(limit.to_string()), json!("5")),
    ] {
        let tree = run_json(format!("1 {number}"), "tree moves");
        assert_eq!(tree["nim_sum"], expected);
        assert_eq!(
            tree["moves"],
            json!([{ "from": 1, "to": null, "count": expected }])
        );
        let graph = run_json(format!("{number} 5"), "graph strategy --format edges");
        let row = json!({ "node": expected, "outcome": "win", "moves": 1, "next": small_node });
        assert_eq!(graph["strategy"][1], row);
    }
}

#[test]
fn a_file_is_compressed_as_its_extension_says() {
    let sandbox = Sandbox::new();
    sandbox.write("path.txt", format_path_graph(20_000));
    for (command, name) in [("values", "a.CSV"), ("moves", "a.json"), ("pack", "a")] {
        let script = format!("grundy graph {command} path.txt -o {name}");
        sandbox.run_ok(&format!("{script}; {script}.gz; {script}.zst"));
        let (expected, mut from_gzip) = (sandbox.read(name), Vec::new());
        let [gzip, zstd] = ["gz", "zst"].map(|suffix| sandbox.read(&format!("{name}.{suffix}")));
        GzDecoder::new(&gzip[..])
            .read_to_end(&mut from_gzip)
            .unwrap();
        assert!(from_gzip == expected && zstd::decode_all(&zstd[..]).unwrap() == expected);
    }
    for suffix in ["xz", "bz2", "LZ4", "zip"] {
        let output = sandbox.run(&format!("grundy graph values path.txt -o b.csv.{suffix}"));
        assert_eq!((output.status, sandbox.count_files()), (Some(2), 10));
    }
}

#[test]
fn only_formulas_get_an_apostrophe() {
    let plain = ["-1", "+2", "-0.5", "-.5", "-1e-3", "'-1", "'a"];
    let formulas = ["-", "-1+1", "--1", "-inf", "-e1", "@1", "=1", "'=1"];
    let format_rows = |names: &[&str], prefix: &str| -> String {
        names
            .iter()
            .map(|name| format!("a,{prefix}{name}\n"))
            .collect()
    };
    let format_table = |prefix| {
        format!(
            "from,to\n{}{}",
            format_rows(&plain, ""),
            format_rows(&formulas, prefix)
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", format_table(""));
    sandbox.run_ok("grundy graph moves in.csv --names --stone a -o out.csv");
    assert_eq!(sandbox.run_ok("cat out.csv"), format_table("'"));
}

#[test]
fn a_file_holds_what_its_extension_says() {
    let sandbox = Sandbox::new();
    let format_script = |arguments| format!("echo a b | grundy graph {arguments}");
    assert_eq!(
        sandbox.run_ok(&format_script("moves --stone a -o moves.csv")),
        "win\n"
    );
    assert_eq!(sandbox.read("moves.csv"), b"from,to\na,b\n");
    for arguments in [
        "moves --stone a -o moves.npy",
        "values --json -o values.csv",
    ] {
        assert_eq!(
            sandbox.run(&format_script(arguments)).status,
            Some(2),
            "{arguments}"
        );
    }
    assert_eq!(sandbox.count_files(), 1);

    assert_eq!(
        sandbox.run_ok(&format_script(
            "moves --stone a -o moves.JSON; cat moves.JSON"
        )),
        sandbox.run_ok(&format_script("moves --stone a --json"))
    );

    // Nothing reads the outcome, and the table is still written.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = sandbox
        .create_shell(&format_script("moves --stone a -o unread.csv"))
        .stdout(writer)
        .status();
    assert!(status.unwrap().success());
    assert_eq!(sandbox.read("unread.csv"), sandbox.read("moves.csv"));
}

#[test]
fn an_array_has_numpys_layout() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("printf '70 5\\n9 70\\n' | grundy graph values --limit 2 -o out.npy");
    let bytes = sandbox.read("out.npy");
    let (header, records) = bytes.split_at(128);
    let dictionary =
        "{'descr': [('node', '<u8'), ('value', '<u8')], 'fortran_order': False, 'shape': (2,)}";
    assert_eq!(
        header,
        [
            b"\x93NUMPY\x01\x00\x76\x00",
            format!("{dictionary:117}\n").as_bytes()
        ]
        .concat()
    );
    assert_eq!(records, [5, 0, 9, 0].map(u64::to_le_bytes).as_flattened());
    sandbox.assert_fails("echo a b | grundy graph values -o named.npy", &[".csv"]);
}

#[test]
fn a_limit_cuts_a_long_list_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.write("path.txt", format_path_graph(34_002));
    // A batch of 8,192 nodes gives 4,096 rows.
    for limit in [0, 1, 4096, 4097, 14_000, 1 << 40] {
        let command = format!("grundy graph removals path.txt --list --limit {limit}");
        let expected = || (1..=34_002).step_by(2).take(limit);
        let text: String = expected().map(|node| format!("{node}\n")).collect();
        assert!(sandbox.run_ok(&command) == text, "{command}");
        let object: Value =
            serde_json::from_str(&sandbox.run_ok(&format!("{command} --json"))).unwrap();
        assert!(
            object["removals"]
                == expected()
                    .map(|node| json!({ "node": node }))
                    .collect::<Value>()
        );
    }
}

#[test]
fn swaps_are_listed_once_each_and_only_as_far_as_asked() {
    // In a star with an even number of equal leaves, every swap wins.
    let format_star = |node_count: usize| {
        format!(
            "{node_count}\n{}\n{}\n",
            "7 ".repeat(node_count),
            "1 ".repeat(node_count - 1)
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("small.txt", format_star(301));
    let list = sandbox.run_ok("grundy tree swaps --list --threads 2 small.txt");
    let pair_count = 301 * 300 / 2;
    assert_eq!(
        (
            list.lines().count(),
            HashSet::<_>::from_iter(list.lines()).len()
        ),
        (pair_count, pair_count)
    );

    sandbox.write("large.txt", format_star(100_001));
    assert_eq!(
        sandbox.run_ok("grundy tree swaps large.txt"),
        "5000050000\n"
    );
    assert_eq!(
        sandbox
            .run_ok("grundy tree swaps --list --limit 10 large.txt")
            .lines()
            .count(),
        10
    );
}

#[test]
fn every_tree_command_plays_toward_the_root() {
    let sandbox = Sandbox::new();
    sandbox.write("tree.txt", "4  0 1 0 5  1 1 3");
    for (command, parts) in [
        ("moves", &["win\n2\t1\t1\n4\t3\t1\n"][..]),
        ("swaps --list", &["1\t2\n"]),
        ("swaps --json", &["\"count\":1}"]),
        ("check", &["leaves\t2\nheight\t2\nnim_sum\t1\n"]),
        ("draw", &["n3 -> n2 [label=\"  1 stone  \"", "n2 -> n0;"]),
    ] {
        for script in [
            format!("grundy tree {command} tree.txt"),
            format!("cat tree.txt | grundy tree {command}"),
        ] {
            sandbox.assert_fails(&script, &["parity", "--toward root", "a different game"]);
            let answer = sandbox.run_ok(&format!("{script} --toward root"));
            assert!(
                parts.iter().all(|part| answer.contains(part)),
                "{script}: {answer}"
            );
        }
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            Sandbox::new()
                .run_ok(&format!("grundy completions {shell}"))
                .contains("allow-cycles")
        );
    }
}
