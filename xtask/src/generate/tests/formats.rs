use itertools::{Itertools, iproduct};

use super::{generate_answer, generate_graph, generate_position, generate_text, generate_tree};
use crate::game::{Game, Question, Toward};
use crate::reference::{count_wins, parse_contest};
use crate::sections::{Section, Sections};

/// Parses rows of node numbers, and renumbers them from 0.
fn parse_rows(text: &str) -> Vec<Vec<u32>> {
    let parse_node = |token: &str| token.parse::<u32>().unwrap() - 1;
    text.lines()
        .map(|row| row.split(' ').map(parse_node).collect())
        .collect()
}

#[test]
fn real_game_is_labeled_with_its_state_codes() {
    let args = "nim --start 1,10 --order recursion --format";
    assert!(generate_text(&format!("{args} codes")).starts_with("161 160\n160 144\n"));
    assert!(generate_text(&format!("{args} names")).starts_with("s000000000a1 s000000000a0\n"));
    assert_eq!(
        generate_text("nim --start 2 --format adjacency-codes"),
        "2 1 0\n1 0\n0\n"
    );
}

#[test]
fn adjacency_list_has_every_node_and_edge() {
    // These have rows that cross a block boundary, rows longer than a block, and isolated nodes.
    for args in [
        "random --nodes 3000",
        "fan --nodes 9000",
        "sparse --nodes 500",
        "chain --nodes 4098",
    ] {
        let graph = generate_graph(args);
        let rows = parse_rows(&generate_text(&format!(
            "{args} --order sorted --format adjacency"
        )));
        let edges = rows
            .iter()
            .flat_map(|row| row[1..].iter().map(|&target| [row[0], target]));
        assert!(
            edges.sorted().eq(graph.edges.into_iter().sorted()),
            "{args}"
        );
        let sources = rows.iter().map(|row| row[0]).sorted();
        assert!(sources.eq(0..graph.counts.len() as u32), "{args}");
    }
}

#[test]
fn edge_list_has_the_same_tree_as_the_contest_file() {
    let orientations = [("down", 0..=0), ("up", 199..=199), ("mixed", 70..=130)];
    for (options, (pointing, upward_counts)) in
        iproduct!(["", "--numbering random --leaves any"], orientations)
    {
        let args = format!("tree --nodes 200 {options}");
        let parents = generate_tree(&args).parents;
        let mut rows = parse_rows(&generate_text(&format!(
            "{args} --format codes --order shuffled --pointing {pointing}"
        )));
        let is_upward = |row: &[u32]| parents[row[0] as usize] == row[1];
        let upward_count = rows.iter().filter(|row| is_upward(row)).count();
        assert!(upward_counts.contains(&upward_count), "{pointing}");
        rows.iter_mut()
            .filter(|row| !is_upward(row))
            .for_each(|row| row.reverse());
        assert!(!rows.is_sorted());
        let expected = (0..)
            .zip(&parents)
            .map(|(child, &parent)| vec![child, parent]);
        assert!(rows.into_iter().sorted().eq(expected.skip(1)));
    }
}

#[test]
fn every_section_order_round_trips() {
    let shapes = [(Game::Graph, "relabelled"), (Game::Tree, "tree-relabelled")];
    for ((game, shape), sections, node_count) in iproduct!(shapes, Sections::ALL, [1, 2, 5000]) {
        if Sections::resolve(game, Some(sections)).is_err() {
            continue;
        }
        let mut base_args = format!("{shape} --nodes {node_count}");
        if !sections.contains(Section::Counts) {
            base_args += " --counts 1..1";
        }
        let mut args = format!("{base_args} --sections {sections}");
        if game == Game::Tree && sections.contains(Section::Edges) {
            args += " --pointing mixed";
        }
        let (text, position) = (generate_text(&args), generate_position(&args));
        assert!(text == position.format_contest(sections), "{args}");
        let parsed = parse_contest(game, Toward::Leaves, sections, text.as_bytes());
        assert!(parsed.unwrap() == position, "{args}");
        let expected = count_wins(&generate_position(&base_args)).unwrap();
        assert_eq!(count_wins(&position).unwrap(), expected, "{args}");
    }
}

#[test]
fn tables_list_numbers_in_ascending_order_and_names_by_first_occurrence() {
    let get_table =
        |args, question| generate_answer(&format!("complete --nodes 3 {args}"), question);
    assert_eq!(
        get_table("--format edges", Question::Values),
        "1\t0\n2\t1\n3\t2\n"
    );
    assert_eq!(
        get_table("--format named-edges", Question::Values),
        "pos_2\t1\npos_1\t0\npos_3\t2\n"
    );
    assert_eq!(
        get_table("--loop above", Question::Strategy),
        "1\tlose\t0\t-\n2\twin\t1\t1\n3\twin\t1\t1\n4\tdraw\t-\t4\n"
    );
}
