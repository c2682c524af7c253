//! Edge and adjacency lists: vector against scalar, numbers against names, and each suggestion of a
//! refusal against the reader.

#![no_main]

use std::collections::HashSet;

use grundy_formats::{Format, Graph, Hints};
use grundy_fuzz::{Case, List, gather, use_two_threads};
use libfuzzer_sys::fuzz_target;

fuzz_target!(init: use_two_threads(), |data: &[u8]| {
    if let Some((&more, data)) = data.split_last()
        && let Some(case) = Case::decoded(data)
    {
        check(&case, &hints(&case, more));
    }
});

fn hints(case: &Case, more: u8) -> Hints {
    let columns = if case.switch(4) {
        ["3", "1"]
    } else {
        ["b", "a"]
    };
    let choice = |bit: u8| (more >> bit & 3 == 3).then_some(more >> bit & 4 == 4);
    Hints {
        format: case.switch(5).then_some(Format::Adjacency),
        extension: case.switch(6).then(|| "csv".into()),
        names: case.switch(0),
        header: case.switch(1).then_some(case.switch(2)),
        columns: case.switch(3).then(|| columns.map(String::from)),
        comments: choice(0),
        directed: choice(3),
        delimiter: (more >> 6 == 3).then_some('|'),
        ..Hints::default()
    }
}

fn check(case: &Case, hints: &Hints) {
    check_suggestions(case, hints);
    let format = case.read_every_way(|input, _| Ok(<Graph>::open(input, hints)?.reading.format));
    if !matches!(format, Ok(Format::Edges | Format::Adjacency)) {
        return;
    }
    let list = case.read_table(|input| List::read(input, hints));
    if let Ok(list) = &list {
        if format == Ok(Format::Edges) {
            check_node_order(list);
        }
        check_as_names(case, hints, list);
    }
}

/// Where the sample is the whole file, each suggestion must read it.
fn check_suggestions(case: &Case, hints: &Hints) {
    let read = |hints: &Hints| {
        let graph: Graph = Graph::open(case.chunked(), hints)?;
        match graph.reading.format {
            Format::Sums => Ok(()),
            _ => gather(graph.edges).map(drop),
        }
    };
    if let (Err(error), ..1000) = (read(hints), case.text.len()) {
        for added in error.suggestions() {
            let result = read(&hints.with_all(added));
            assert!(result.is_ok(), "{error} {added:?} {result:?}");
        }
    }
}

/// The nodes are those that appear: numbers ascending, and names as they come.
fn check_node_order(list: &List) {
    let mut seen = HashSet::new();
    let mut expected: Vec<_> = list.ends().filter(|&label| seen.insert(label)).collect();
    expected.sort_by_key(|label| label.number());
    let labels = &list.labels;
    assert!((0..labels.len()).map(|node| labels.get(node)).eq(expected));
}

/// Read as names, numbers take another path to the same edges, though a header may become one more.
/// Marked lines and `2.0` mean other things among names.
fn check_as_names(case: &Case, hints: &Hints, list: &List) {
    let hints = Hints {
        names: true,
        ..hints.clone()
    };
    if !case.text.iter().any(|byte| b"#%.".contains(byte))
        && let Ok(named) = List::read(case.chunked(), &hints)
    {
        let format_label = |list: &List| Vec::from_iter(list.ends().map(|label| label.to_string()));
        assert!(
            format_label(&named).ends_with(&format_label(list)),
            "{named:?} {list:?}"
        );
        assert!(named.edges.len() <= list.edges.len() + 2);
    }
}
