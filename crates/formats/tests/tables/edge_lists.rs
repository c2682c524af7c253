//! One case for each rule of the edge list format.

use std::io::{Read, repeat};

use grundy_scan::Input;

use crate::{assert_refused, edge_list, read_edges, read_table};

/// Reads `text` with options given as words, and spells its edges as `a>b c>d`.
fn read(text: &str, words: &str) -> Result<String, String> {
    let mut options = edge_list();
    for word in words.split_whitespace() {
        match word {
            "names" => options.names = true,
            "header" | "no-header" => options.header = Some(word == "header"),
            "inferred" => options.extension = None,
            _ => {
                options.columns = word
                    .split_once(',')
                    .map(|(source, target)| [source.into(), target.into()])
            }
        }
    }
    let (edges, _) = read_edges(text.as_bytes(), &options)?;
    Ok(edges
        .iter()
        .map(|edge| edge.join(">"))
        .collect::<Vec<_>>()
        .join(" "))
}

#[test]
fn spellings_of_one_numbered_graph() {
    for text in [
        "7 6\n6 5\n",
        "7,6\r\n6,5",
        "\r 7 ; 6 \r;\r6;5\r",
        "7\t,\t6\n6, 5\n",
        "# Nodes: 3, edges: 2\n%\n## more, still\n7\t6\n#between\n6\t5\n",
        "\t7\t6\t\n\t6\t\t5\n",
        "7\t\t6\n6\t5\n",
        "7\t6\t\n6\t5\t0.5\n",
        "7 6  1.5\n6\t5 0.25\n",
        "7 6 {}\n6 5 {'weight': 3, 'kind': 'a \"b'}\n",
        "7,6,{'a': 1, 'b': 2}\n6,5,{}\n",
        "7,6,NA\n6,5,\"two\nlines, 4,3\n\"\n",
        "7 -> 6\n6 5\n",
        "7\t->\t6\t1\n6\t->\t5\t2\n",
        "7\u{a0},6\n6,\u{a0} 5\n",
        "\"from\",\"to\"\n\"7\",\"6\"\n \"6\" , 5\n\"\",\"\"\n",
        "Target ;Source \n6;7\n5;6\n",
        ",source,target\n0,7,6\n1,6,5\n",
        "\tsrc\tdst\tweight\n0\t7\t6\t\n1\t6\t5\t2\n",
        "\tsrc\tdst\n7\t6\n6\t5\n",
        "source,move,target\n7,->,6\n6,->,5\n",
        "state,next\n7,6\n6,5\n",
        "#state,next,,\n7,6,,\n6,5,,\n",
        "Moves of my game,\nsep=,\n\nsource,target\n7,6\n6,5\n",
        "Exported;today\nsource;target;weight\n7;6;1\n6;5;1\n",
    ] {
        assert_eq!(read(text, "").as_deref(), Ok("7>6 6>5"), "{text:?}");
    }
}

#[test]
fn names_and_options() {
    for (text, options, edges) in [
        (
            "state A\tstate B\nstate B\tstate C\n",
            "",
            "state A>state B state B>state C",
        ),
        ("a -> b\nb -> c\n", "", "a>b b>c"),
        ("a,b\n", "", "a>b"),
        ("a,b\nfrom,to\nb,to\n", "", "a>b from>to b>to"),
        ("a,b,\nfrom,to,5\nb,to,\n", "", "a>b from>to b>to"),
        (
            "from,to\n\"(1,\"\"1\"\")\",\"x\n#y\"\n5\" disk,#z\n#z,5\" disk\n",
            "",
            r#"(1,"1")>x\n#y 5" disk>#z #z>5" disk"#,
        ),
        ("from,to\n#a,#b\n# c,d\n", "", "#a>#b"),
        ("{1} {2}\n{2} {}\n", "", "{1}>{2} {2}>{}"),
        ("11 011\n011 0011\n", "names", "11>011 011>0011"),
        ("1 2\n3 4\n", "names", "1>2 3>4"),
        ("parent,child\na,b\n", "header", "a>b"),
        ("parent,child\na,b\n", "no-header", "parent>child a>b"),
        ("from,to\na,b\n", "no-header", "from>to a>b"),
        ("3 1\n1 2 0.5\n", "header", "1>2"),
        ("3 1\n1 2\n", "no-header", "3>1 1>2"),
        ("Title\nid,KIND,Élan\n0,7,6\n", "élan,kind", "6>7"),
        ("0,7,6\n1,6,5\n", "no-header 3,2", "6>7 5>6"),
        ("2 0\n1 0\n", "", "2>0 1>0"),
        ("2.0,1.0\n3,2\n4,3\n", "", "2>1 3>2 4>3"),
        ("2 1 0.5\n3 1 0.5\n", "inferred", "2>1 3>1"),
    ] {
        assert_eq!(read(text, options).as_deref(), Ok(edges), "{text:?}");
    }
}

#[test]
fn errors_and_ambiguities_have_their_locations() {
    for (text, options, location, words) in [
        ("", "", "", "empty"),
        ("# nothing\n,,\n", "", "", "empty"),
        ("source,target\n", "", "", "empty"),
        ("\nlonely\n", "", "2:1", "two columns"),
        ("source,target\n2,1\nn/a,1\n3,x\n", "", "3:1", "`n/a`"),
        ("source,target\n2,1\n#N/A,1\n", "", "3:1", "`#N/A`"),
        ("2\t1\n#N/A\t1\n", "", "2:1", "`#N/A`"),
        ("source,target\nNA,NA\n2,1\n3,2\n", "", "2:1", "`NA`"),
        ("target,source\n2,1\nx,y\n", "", "3:1", "`x`"),
        ("source,target\nn/a,1\n3,2\n", "", "2:1", "`n/a`"),
        ("source,target\na,1\nb,c\n", "", "2:3", "`1`"),
        ("2 1\n3 011\n", "", "2:3", "`011`"),
        (
            "2 1\n3 18446744073709551616\n",
            "",
            "2:3",
            "18446744073709551616",
        ),
        ("é,b\r\nb,é\r\né,7\r\n", "", "3:3", "`7`"),
        ("NA,NA\n3,2\n4,3\n", "", "1:1", "`NA`"),
        ("id,parent,child\n0,7,6\n", "", "1:1", "`id,parent,child`"),
        ("2,1\nsource,target,weight\n3,2,1\n", "", "2:15", "found 3"),
        ("source,target\n2,1\n,1\n", "", "3:1", "empty cell"),
        ("2\t\t1\n3\t2\t1\n", "", "1:3", "empty cell"),
        ("2\t1\t1\n\t2\t1\n", "", "2:1", "empty cell"),
        (",a,b\n0,7,6\n", "header", "1:1", "which columns"),
        (",0,1\n0,7,6\n", "header", "1:1", "which columns"),
        ("a b\nb 7\n", "", "2:3", "`7`"),
        ("11 011\n011 0011\n", "", "1:4", "`011`"),
        ("4 3 2 1\n3 2\n", "", "2:1", "expected 4 columns"),
        ("2,1\n3,2,1\n", "", "2:5", "found 3"),
        ("a -> b\nb <- c\n", "", "2:6", "found 3"),
        ("a <- b\nb <- c\n", "", "1:3", "separator"),
        ("state A -> state B\n", "", "1:1", "first two columns"),
        (
            "2,1,\"a\nb\"\n3,2,\"c\nd\n\n4,3,e\n",
            "",
            "3:5",
            "never closed",
        ),
        ("2,1,\"a\n\nb\"c\n", "", "3:3", "closing quote"),
        ("a,b\n\u{feff}b,\"c\n", "", "2:4", "never closed"),
        (
            "a,b,c\n\u{feff}b,7,\"a note that runs\nover several\nlines and chunks\"\n",
            "",
            "2:4",
            "`7`",
        ),
        ("id,parent\n0,7\n", "parent,child", "1:1", "`parent,child`"),
        ("\nparent,child\na,b\nb,c\n", "", "2:1", "header or data"),
        ("old,new\n7,6\n", "names", "1:1", "header or data"),
        (
            "4 3\n1 2\n2 3\n1 4\n",
            "inferred",
            "1:1",
            "a header that counts",
        ),
        ("2 0\n1 0\n", "inferred", "1:1", "contest file"),
        ("3 2 1\n1 0 2\n1 3 2\n", "inferred", "1:1", "contest file"),
    ] {
        assert_refused(read(text, options), location, words);
    }
}

#[test]
fn names_may_have_4096_bytes() {
    let list = |len| format!("a,b\nb,{}\n", "n".repeat(len));
    assert!(read(&list(4096), "").is_ok());
    assert_refused(read(&list(4097), ""), "2:3", "4096 bytes");
}

#[test]
fn an_endless_row_is_refused() {
    let rows = "2,1\n".repeat(20);
    for before in ["", &rows] {
        for (start, byte, words) in [
            ("", b'7', "at most"),
            ("", b',', "at most"),
            ("3,\"", b'\n', "never closed"),
        ] {
            let endless = before
                .as_bytes()
                .chain(start.as_bytes())
                .chain(repeat(byte));
            let result = read_table(Input::from_reader(endless), &edge_list());
            let line = format!("{}:", before.lines().count() + 1);
            assert_refused(result.map_err(|error| error.to_string()), &line, words);
        }
    }
}

#[test]
fn null_markers_are_refused_in_any_case() {
    for marker in ["none", "NULL", "Nil", "n/a", "NAN", "NaT", "(null)", "-1"] {
        let result = read(&format!("a b\nb c\nc {marker}\n"), "");
        assert_refused(result, "3:3", "missing value");
    }
}

#[test]
fn a_quoted_null_marker_does_not_make_a_later_bare_one_a_name() {
    for name in ["None", "#N/A_x", "long_name_of_a_node"] {
        let rows = format!("a,\"None\"\na,b\n{}b,{name}\n", "a,b\n".repeat(2000));
        assert_eq!(read(&rows, "").is_err(), name == "None", "{name}");
    }
}

#[test]
fn names_that_look_alike_are_refused() {
    for mark in ["\u{200b}", "\u{feff}", "\u{3000}", "\u{202f}", "\x1a"] {
        let result = read(&format!("a,b\na,c\nb{mark},c\n"), "");
        assert_refused(result, "`b", "invisible characters");
    }
}

#[test]
fn structure_and_unclear_headings_are_refused() {
    for (text, words) in [
        ("a ⇒ b\nb ⇒ c\n", "separator"),
        ("from=3 to=2\nfrom=3 to=1\nfrom=2 to=1\n", "separator"),
        ("a b&c\na b\nb c\n", "list of nodes"),
        ("_1,_2\na,b\nb,c\n", "header or data"),
        ("after,before\n2,3\n1,2\n", "which columns"),
        ("successor,state\n2,3\n1,2\n", "which columns"),
    ] {
        assert_refused(read(text, ""), "1:", words);
    }
}
