//! Packed files against a naive reader, and the values of those accepted against a plain mex.

#![no_main]

mod naive;
mod recipe;

use std::cmp::Ordering;

use grundy_formats::{Format, Graph, Hints, load};
use grundy_fuzz::{Refusal, use_two_threads};
use grundy_scan::Input;
use grundy_values::{Method, solve, solve_with_cycles};
use libfuzzer_sys::fuzz_target;

use recipe::Recipe;

fuzz_target!(init: use_two_threads(), |recipe: Recipe| check(&recipe.bytes()));

fn check(bytes: &[u8]) {
    // A file that starts like another encoding never reaches the packed reader.
    if !bytes.starts_with(b"\x89") {
        return;
    }
    let mut expected = naive::read(bytes).map_err(Refusal::from);
    expected
        .iter_mut()
        .flatten()
        .for_each(|row| row.sort_unstable());
    let shifted = [&[0], bytes].concat();
    let misaligned = Input::from_bytes(&shifted[1..]);
    for input in [
        Input::from_bytes(bytes),
        misaligned,
        Input::from_reader(bytes),
    ] {
        assert_eq!(read_successors(input), expected);
    }
    if let Ok(successors) = expected {
        check_values(bytes, &successors);
    }
}

fn create_hints() -> Hints {
    Hints {
        format: Some(Format::Packed),
        ..Hints::default()
    }
}

fn read_successors(input: Input<'_>) -> Result<Vec<Vec<usize>>, Refusal> {
    let mut csr = load(input, &create_hints())?.csr;
    csr.sort_rows();
    let row = |node| {
        csr.successors(node)
            .iter()
            .map(|&next| next as usize)
            .collect()
    };
    Ok((0..csr.node_count()).map(row).collect())
}

fn check_values(bytes: &[u8], successors: &[Vec<usize>]) {
    let open_edges = || {
        <Graph>::open(Input::from_bytes(bytes), &create_hints())
            .unwrap()
            .edges
    };
    let expected = naive::values(successors);
    let all_point = |direction| {
        (successors.iter().enumerate())
            .all(|(node, row)| row.iter().all(|next| next.cmp(&node) == direction))
    };
    let is_monotonic = all_point(Ordering::Less) || all_point(Ordering::Greater);
    for method in [Method::Auto, Method::Sweep, Method::Search, Method::Levels] {
        let values = solve(open_edges(), method).ok().map(|solution| {
            Vec::from_iter(solution.into_values().iter().map(|value| value.0 as u32))
        });
        let is_applicable = method != Method::Sweep || is_monotonic;
        assert_eq!(
            values.as_ref(),
            expected.as_ref().filter(|_| is_applicable),
            "{method:?}"
        );
    }
    if expected.is_none() {
        assert!(solve_with_cycles(open_edges(), Method::Auto).is_ok());
    }
}
