//! `graph draw`.

use anyhow::Result;
use grundy_csr::Edge;
use grundy_values::{Nimber, Outcome, Position, Value, Values};

use super::file::GraphFile;
use super::request::Request;
use crate::args::graph::GraphDrawOptions;
use crate::dot::{self, EdgeStyle, Picture};
use crate::output::Output;

const STRATEGY_CAPTION: &str = "\
Each node shows the outcome for the player to move, and how many moves remain in best play.
A double border marks a loss. A thick arrow is the best move.";

pub(super) fn draw_graph(
    request: &Request<'_>,
    options: &GraphDrawOptions,
    output: &mut Output,
) -> Result<()> {
    match options.strategy {
        true => draw_strategy(request, options, output),
        false => draw_values(request, options, output),
    }
}

fn draw_values(request: &Request<'_>, options: &GraphDrawOptions, out: &mut Output) -> Result<()> {
    let (file, solution) = request.read(|file, edges| {
        check_drawable(file, options)?;
        file.solve_graph(edges)
    })?;
    let result = solution.into_rows();
    let (values, graph) = &result.map_err(|error| file.explain_read_error(&error))?;
    let picture = Picture::new(graph, file.labels(), &options.draw, file.origin())?;

    let position = file.position.as_ref();
    let is_best_move = position.map(|position| values.is_best_move(position));
    let is_losing = |node| values.value(node) == Value::Finite(Nimber(0));
    let describe_node = |node| {
        let stones = dot::format_stones(*file.counts.get(node as usize).unwrap_or(&0));
        format!("value {}\n{stones}", values.value(node))
    };
    let style_edge = |source, target| match (target, &is_best_move) {
        (Some(target), Some(is_best)) if is_best(Edge { source, target }) => EdgeStyle::Best,
        (Some(target), None) if is_losing(target) => EdgeStyle::Best,
        _ => EdgeStyle::Plain,
    };
    let caption = format_caption(values, position);
    picture.write(&caption, &describe_node, &is_losing, &style_edge, out)
}

fn draw_strategy(
    request: &Request<'_>,
    options: &GraphDrawOptions,
    out: &mut Output,
) -> Result<()> {
    let (file, (graph, ends)) = request.read(|file, edges| {
        check_drawable(file, options)?;
        file.read_rows_and_ends(edges)
    })?;
    let picture = Picture::new(&graph, file.labels(), &options.draw, file.origin())?;
    let strategy = file.compute_strategy(&graph, ends)?;

    let describe_node = |node| match strategy.get(node) {
        advice if let Some(count) = advice.moves => format!("{} in {count}", advice.outcome),
        advice => advice.outcome.to_string(),
    };
    let is_lost = |node| strategy.get(node).outcome == Outcome::Lose;
    let style_edge = |source, target: Option<u32>| match target {
        Some(_) if target == strategy.get(source).next => EdgeStyle::Best,
        _ if options.best_only => EdgeStyle::Hidden,
        _ => EdgeStyle::Plain,
    };
    picture.write(STRATEGY_CAPTION, &describe_node, &is_lost, &style_edge, out)
}

/// Finds what errors it can before the edges are read.
fn check_drawable(file: &GraphFile<'_>, options: &GraphDrawOptions) -> Result<()> {
    file.reject_sums()?;
    if let Some(labels) = file.labels.get() {
        dot::find_start(labels, &options.draw, file.origin())?;
    }
    Ok(())
}

fn format_caption(values: &Values, position: Option<&Position>) -> String {
    const BORDER_KEY: &str =
        "A double border marks value 0: with a single stone there, the player to move loses.";
    let Some(position) = position else {
        return format!("{BORDER_KEY}\nA thick arrow is a winning move for a single stone.");
    };
    let (outcome, arrow) = match (values.nim_sum(position), values.outcome(position)) {
        (_, Outcome::Draw) => ("The game is a draw.".to_owned(), "keeps the draw"),
        (None, _) => ("The player to move wins.".to_owned(), "is a winning move"),
        (Some(Nimber(sum)), _) => (dot::describe_nim_sum(sum), "is a winning move"),
    };
    format!("{outcome}\n● is a stone. A thick arrow {arrow}.\n{BORDER_KEY}")
}
