//! Tests of the shapes and options, and helpers that generate positions for other modules' tests.

mod constraints;
mod formats;
mod options;
mod real;
mod shapes;

use clap::ValueEnum;

use super::{Input, Shape, write_answer, write_input};
use crate::game::{Game, Question};
use crate::position::{GraphPosition, Position, TreePosition};
use crate::reference::solve_acyclic;

const WIDTHS: [&str; 4] = ["", "--width 1", "--width 5", "--width 4294967294"];

fn create_input(args: &str) -> Input {
    Input::from_args(args).unwrap_or_else(|error| panic!("{args}: {error:#}"))
}

pub(crate) fn generate_position(args: &str) -> Position {
    create_input(args).to_position().unwrap()
}

fn generate_graph(args: &str) -> GraphPosition {
    match generate_position(args) {
        Position::Graph(graph) => graph,
        Position::Tree(_) => panic!("{args} is not a graph"),
    }
}

pub(crate) fn generate_tree(args: &str) -> TreePosition {
    match generate_position(args) {
        Position::Tree(tree) => tree,
        Position::Graph(_) => panic!("{args} is not a tree"),
    }
}

fn generate_text(args: &str) -> String {
    let mut text = Vec::new();
    write_input(&create_input(args), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn generate_answer(args: &str, question: Question) -> String {
    let mut text = Vec::new();
    write_answer(&create_input(args), question, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Returns the Grundy values of an acyclic graph.
fn generate_values(args: &str) -> Vec<u32> {
    let graph = generate_graph(args);
    solve_acyclic(graph.counts.len(), &graph.edges).expect("the graph is acyclic")
}

/// Lists the shapes that have a contest file with any number of nodes.
fn list_shapes(game: Game) -> Vec<Shape> {
    let mut shapes = Shape::value_variants().to_vec();
    shapes
        .retain(|shape| shape.game() == game && (game == Game::Tree || shape.accepts_edge_count()));
    shapes
}
