//! Matrix Market and stones files: vector against scalar, and stones against an edge list.

#![no_main]

use std::collections::BTreeMap;

use grundy_formats::labels::{Names, NodeNumbers};
use grundy_formats::{Format, Hint, Hints, Label, Labels, stones};
use grundy_fuzz::{Case, List, use_two_threads};
use libfuzzer_sys::fuzz_target;

fuzz_target!(init: use_two_threads(), |data: &[u8]| {
    match Case::decoded(data) {
        Some(case) if case.switch(0) => check_stones(&case),
        Some(case) => check_matrix(&case),
        None => {}
    }
});

fn check_matrix(case: &Case) {
    let hints = Hints::default().with_all(&[Hint::Format(Format::MatrixMarket)]);
    let _ = case.read_table(|input| List::read(input, &hints));
}

fn check_stones(case: &Case) {
    let labels = match (case.switch(1), case.switch(2)) {
        (false, false) => Labels::Range {
            first: 1,
            count: 99,
        },
        (false, true) => Labels::Numbers(NodeNumbers::new(vec![0, 1, 7, u64::MAX]).unwrap()),
        (true, _) => {
            let names = Names::from_parts(vec![0, 1, 2, 3, 5, 9], b"a1a01\",\n ");
            Labels::Names(names.unwrap())
        }
    };
    if let Ok(stones) = case.read_table(|input| stones::read(input, &labels))
        && let Some(expected) = stones_by_edge_list(case, &labels)
    {
        assert_eq!(stones, expected);
    }
}

/// Reads a stones file as edges from nodes to counts. `None` if it has a header, even in a comment,
/// or no rows.
fn stones_by_edge_list(case: &Case, labels: &Labels<'_>) -> Option<Vec<(u32, u64)>> {
    if case.text.to_ascii_lowercase().windows(5).any(|word| {
        [b"count", b"stone", b"token"]
            .iter()
            .any(|heading| word == *heading)
    }) {
        return None;
    }
    let hints = Hints {
        names: true,
        header: Some(false),
        comments: Some(true),
        ..Hints::default()
    };
    let list = List::read(case.chunked(), &hints).ok()?;
    let cell = |node| match list.labels.get(node) {
        Label::Name(text) => text,
        Label::Number(_) => unreachable!("names were asked for"),
    };
    let mut totals = BTreeMap::new();
    for edge in &list.edges {
        let count: u64 = str::from_utf8(cell(edge.target)).ok()?.parse().ok()?;
        let total: &mut u64 = totals.entry(labels.find(cell(edge.source))?).or_default();
        *total += count;
    }
    Some(totals.into_iter().filter(|&(_, total)| total > 0).collect())
}
