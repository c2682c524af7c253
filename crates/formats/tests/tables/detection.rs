//! The rules of detection, in their order.

use std::assert_matches;

use grundy_formats::Format::{Adjacency, Contest, Edges, MatrixMarket, Sums};
use grundy_formats::{Csr, Fault, Graph, Hint, Hints, Input};

use crate::{adjacency_list, read_every_way};

#[test]
fn the_first_rule_that_fits_decides() {
    let named = |extension: &str| Hints {
        extension: Some(extension.into()),
        ..Hints::default()
    };
    let (plain, csv, adjlist) = (&Hints::default(), &named("CSV"), &named("adjlist"));
    let stones = &Hints {
        needs_stones: true,
        ..Hints::default()
    };
    let header = &Hints {
        header: Some(true),
        ..Hints::default()
    };
    let long_counts = format!("99999 0\n{}", "1 ".repeat(99_999));
    for (text, hints, format, is_inferred) in [
        (
            &b"\n% note\n%%matrixmarket matrix coordinate real general\n1 1 0\n"[..],
            csv,
            MatrixMarket,
            false,
        ),
        (b"% MatrixMarket\n7 1\n3 1\n", plain, Edges, true),
        (b"3 2\n1 0\n", csv, Edges, false),
        (b"3 7\n1 1 0\n", adjlist, Adjacency, false),
        (b"3 2\n1 1 0\n", &named("sums"), Sums, false),
        (b"3 2\n1 0\n", header, Edges, false),
        (b"# 1 2\na b\n", plain, Edges, false),
        (b"#. ##\n", plain, Edges, false),
        (b"2 1\n3 1\n", stones, Contest, true),
        (b"#test,1\n3\xc2\xa02\n1 1 0\n", stones, Contest, true),
        (b"1e9 -2\n1 1 0\n", stones, Contest, true),
        (b"\"2\",\"1\"\n\n3,x\n", plain, Edges, true),
        (b"3 2\n1 1 0\n", plain, Contest, true),
        (b"3,2,\n1,1,0\n", plain, Contest, true),
        (b"3\n2\n1\n", plain, Contest, true),
        (long_counts.as_bytes(), plain, Contest, true),
    ] {
        let detect = |input: Input<'_>| match <Graph>::open(input, hints) {
            Ok(graph) => Ok((graph.reading.format, graph.reading.is_inferred)),
            Err(error) => error
                .inferred_format()
                .map(|format| (format, true))
                .ok_or(error),
        };
        let context = text.escape_ascii().to_string();
        assert_eq!(
            read_every_way(text, detect),
            Ok((format, is_inferred)),
            "{context:.40}"
        );
    }
    let open = |text, hints| <Graph>::open(Input::from_bytes(text), hints).unwrap_err();
    assert_matches!(open(b"\x89GRUNDY\n", csv).fault(), Fault::Packed(_));
    assert_matches!(open(b"", plain).fault(), Fault::Empty);
}

#[test]
fn sums_and_edges_are_never_taken_for_each_other() {
    for (format, text) in [(Sums, "a b b\n"), (Edges, "a b\n"), (Contest, "1 0\n5\n")] {
        let hints = Hints {
            format: Some(format),
            ..Hints::default()
        };
        let open = || {
            <Graph>::open(Input::from_bytes(text.as_bytes()), &hints)
                .unwrap()
                .edges
        };
        let mut results = [
            Csr::build(open()).map(drop),
            open().into_moves().into_rows().map(drop),
        ];
        results.rotate_left(usize::from(format == Sums));
        assert_matches!(results, [Ok(()), Err(ref error)] if matches!(error.fault(), Fault::MovesMismatch(_)));
    }
}

#[test]
fn a_hint_that_does_not_apply_is_an_error_of_its_own() {
    let hints = Hints {
        strict: true,
        ..adjacency_list()
    };
    let error = <Graph>::open(Input::from_bytes(b"a b\n"), &hints).unwrap_err();
    assert_matches!(
        error.fault(),
        Fault::Inapplicable {
            hint: Hint::Strict,
            format: Adjacency
        }
    );
}
