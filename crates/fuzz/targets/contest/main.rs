//! Contest files, lenient and strict, against a naive parser.

#![no_main]

mod naive;

use std::sync::Mutex;

use grundy_formats::contest::{Numbering, Sections};
use grundy_formats::{Edge, EdgeSource, Error, Graph, Hints, TreeFile};
use grundy_fuzz::{Case, Refusal, gather, use_two_threads};
use grundy_scan::Input;
use libfuzzer_sys::fuzz_target;

/// What a file says, with nodes from 0.
#[derive(Debug, PartialEq, Eq)]
struct Contest {
    /// `N`, and for a graph `M`.
    header: Vec<u64>,
    counts: Vec<u64>,
    /// The parents, or the source and target of each edge.
    nodes: Vec<u32>,
}

/// How a file is to be read.
struct Layout {
    is_tree: bool,
    numbering: Numbering,
    sections: Sections,
    any_direction: bool,
}

fuzz_target!(init: use_two_threads(), |data: &[u8]| {
    if let Some(case) = Case::new(data) {
        check(&case);
    }
});

fn check(case: &Case) {
    let is_tree = case.switch(0);
    let links = if is_tree && !case.switch(3) {
        "parents"
    } else {
        "edges"
    };
    let list = match (case.switch(4), case.switch(5)) {
        (false, _) => format!("counts,{links}"),
        (true, false) => format!("{links},counts"),
        (true, true) => links.to_owned(),
    };
    let layout = Layout {
        is_tree,
        numbering: [Numbering::FromOne, Numbering::FromZero][usize::from(case.switch(1))],
        sections: list.parse().unwrap(),
        any_direction: case.switch(6),
    };
    let hints = Hints {
        numbering: layout.numbering,
        sections: Some(layout.sections),
        strict: case.switch(2),
        any_direction: layout.any_direction,
        ..Hints::default()
    };
    // Other formats are refused by their magic numbers, which have no simpler twin.
    if let Err(error) = read(Input::from_bytes(&case.text), is_tree, &hints)
        && !matches!(
            error.fault(),
            grundy_formats::Fault::Contest(_) | grundy_formats::Fault::Empty
        )
    {
        return;
    }
    let expected = naive::read(&case.text, &layout).map_err(Refusal::from);
    let found =
        case.read_every_way(|input, size| read(input.with_chunk_size(size), is_tree, &hints));
    if !hints.strict {
        return assert_eq!(found, expected);
    }
    match (&found, &expected) {
        (_, Ok(contest)) if naive::is_strict(&case.text, contest, &layout) => {
            assert_eq!(found, expected);
        }
        (Ok(_), _) => panic!("the strict layout let this through: {expected:?}"),
        (
            Err(strict),
            Err(Refusal {
                location: Some(lax),
                ..
            }),
        ) => {
            assert!(
                strict
                    .location
                    .is_none_or(|location| location.line <= lax.line),
                "{strict:?}"
            );
        }
        (Err(_), _) => {}
    }
}

fn read(input: Input<'_>, is_tree: bool, hints: &Hints) -> Result<Contest, Error> {
    let (counts, parents) = (Batches::default(), Batches::default());
    let list_ends =
        |edges: Vec<Edge>| Vec::from_iter(edges.iter().flat_map(|edge| [edge.source, edge.target]));
    if !is_tree {
        let counts = Mutex::new(Vec::new());
        let graph =
            Graph::open_streaming(input, hints, |batch| counts.lock().unwrap().extend(batch))?;
        let (node_count, edges) = (graph.edges.node_count(), gather(graph.edges)?);
        let (header, counts) = (
            vec![node_count.into(), edges.len() as u64],
            counts.lock().unwrap().clone(),
        );
        return Ok(Contest {
            header,
            counts,
            nodes: list_ends(edges),
        });
    }
    let TreeFile::Contest(reader, _) =
        TreeFile::open(input, hints, |first, batch| counts.add(first, batch))?
    else {
        panic!("sections imply a contest file");
    };
    let header = vec![reader.node_count().into()];
    let nodes = if reader.sections().has_parents() {
        reader.read_parents(&|first, batch| parents.add(first, batch))?;
        parents.join(1)
    } else {
        list_ends(gather(reader)?)
    };
    Ok(Contest {
        header,
        counts: counts.join(0),
        nodes,
    })
}

/// Batches that arrive in any order, each with its first node.
#[derive(Default)]
struct Batches<T>(Mutex<Vec<(u32, Vec<T>)>>);

impl<T: Clone> Batches<T> {
    fn add(&self, first: u32, batch: &[T]) {
        self.0.lock().unwrap().push((first, batch.to_vec()));
    }

    fn join(&self, first_node: usize) -> Vec<T> {
        let (mut batches, mut all) = (self.0.lock().unwrap().clone(), Vec::new());
        batches.sort_by_key(|&(first, _)| first);
        for (first, batch) in batches {
            assert_eq!(first as usize, first_node + all.len());
            all.extend(batch);
        }
        all
    }
}
