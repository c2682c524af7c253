//! Rejects conflicting options.

use anyhow::{Result, bail};

use super::format::Format;
use super::graphs::SelfLoop;
use super::ordering::Order;
use super::shape::Shape;
use super::spec::InputSpec;
use super::trees::Leaves;
use crate::game::{Game, GraphConstraints, Question, Toward};
use crate::sections::{Section, Sections};

pub(super) fn check_options(spec: &InputSpec) -> Result<()> {
    check_size(spec)?;
    check_constraints(spec)?;
    check_format(spec)?;
    let shape = spec.shape;
    let is_traversal = matches!(
        spec.order,
        Some(Order::Queue | Order::Stack | Order::Recursion)
    );
    if is_traversal && shape.real_game().is_none() {
        bail!("--order queue, stack and recursion apply only to real games, such as `chomp`");
    }
    let is_graph = shape.game() == Game::Graph;
    if spec.self_loop.is_some() && (!is_graph || shape.has_cycles() || shape == Shape::Kayles) {
        bail!("--loop needs an acyclic graph, which `{shape}` is not");
    }
    if is_graph && (spec.toward.is_some() || spec.leaves.is_some() || spec.pointing.is_some()) {
        bail!("--toward, --leaves and --pointing apply only to trees");
    }
    if spec.plant.is_some() && !is_playable(spec) {
        bail!("--plant with --leaves any needs --toward root");
    }
    Ok(())
}

fn check_size(spec: &InputSpec) -> Result<()> {
    let shape = spec.shape;
    let has_both_counts = spec.nodes.is_some() && spec.edges.is_some();
    if spec.start.is_some() && shape.real_game().is_none() {
        bail!("--start applies only to real games, such as `chomp`: pass --nodes or --size");
    }
    if has_both_counts && !shape.accepts_edge_count() {
        bail!("the nodes of `{shape}` determine its edges: pass only one of --nodes and --edges");
    }
    match spec.degree {
        Some(_) if shape.default_degree().is_none() => {
            bail!("the nodes of `{shape}` determine its edges, so it takes no --degree")
        }
        Some(_) if has_both_counts => bail!("pass at most two of --nodes, --edges and --degree"),
        Some(degree) if degree.is_nan() || degree <= 0.0 => bail!("--degree must be positive"),
        _ => Ok(()),
    }
}

fn check_constraints(spec: &InputSpec) -> Result<()> {
    let GraphConstraints { simple, connected } = spec.constraints;
    if simple && spec.shape == Shape::Repeated {
        bail!("`repeated` cannot be --simple");
    }
    if connected && spec.shape == Shape::Subtraction && !spec.moves.contains(&1) {
        bail!("`subtraction --connected` needs 1 among its --moves");
    }
    if connected && spec.self_loop == Some(SelfLoop::Beside) {
        bail!("a graph with --loop beside cannot be --connected");
    }
    Ok(())
}

fn check_format(spec: &InputSpec) -> Result<()> {
    let is_contest = spec.format() == Format::Contest;
    if (spec.shape == Shape::Kayles) != (spec.format() == Format::Sums) {
        bail!("`kayles` supports only --format sums, and no other shape supports that format");
    }
    if spec.sections.is_some() && !is_contest {
        bail!("--sections applies only to --format contest");
    }
    let has_parents =
        Sections::resolve(spec.shape.game(), spec.sections)?.contains(Section::Parents);
    if is_contest && has_parents && (spec.order.is_some() || spec.pointing.is_some()) {
        bail!(
            "--order and --pointing do not apply to a list of parents: \
             use --numbering, --sections counts,edges or --format edges"
        );
    }
    Ok(())
}

/// Fails if the reference solver cannot answer `question` for `spec`.
pub(super) fn check_question(spec: &InputSpec, question: Question) -> Result<()> {
    if spec.shape.game() == Game::Tree && question != Question::Count {
        bail!("a tree supports only --question count");
    }
    if spec.shape == Shape::Kayles && question == Question::Strategy {
        bail!("a game of sums does not support --question strategy");
    }
    if !is_playable(spec) {
        bail!("--answer with --leaves any needs --toward root");
    }
    Ok(())
}

fn is_playable(spec: &InputSpec) -> bool {
    spec.leaves() == Leaves::OneParity || spec.toward == Some(Toward::Root)
}
