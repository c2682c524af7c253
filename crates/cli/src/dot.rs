//! Pictures in Graphviz's DOT language, in which no mark relies on colour alone.

use std::io::{BufWriter, Write};

use anyhow::Result;
use grundy_csr::Rows;
use grundy_formats::{Label, Labels};

use crate::args::DrawOptions;
use crate::input::find_node;
use crate::message::with_hint;
use crate::origin::Origin;
use crate::output::{Output, escape_invalid_utf8};

/// Graphviz takes minutes for more nodes, and the result is not legible.
const MAX_NODE_COUNT: usize = 2000;
const MAX_NAME_CHARS: usize = 60;
/// A larger count of stones is written as a number.
const MAX_DRAWN_STONES: u64 = 5;

const PARTIAL_KEY: &str = "\nAn arrow to “K more” stands for K moves that leave the picture, and is thick if any of them is.";
const DEFAULT_ATTRIBUTES: &str = r##"  graph [fontname="Helvetica", fontsize=12, labelloc=b, pad=0.2, nodesep=0.35, ranksep=0.4];
  node [fontname="Helvetica", fontsize=12, shape=box, style="rounded,filled", fillcolor=white];
  edge [fontname="Helvetica-Bold", fontsize=12, color="#777777", arrowsize=0.8];"##;
const MARKED_NODE: &str = r##", peripheries=2, fillcolor="#dbe9f6""##;
const BEST_EDGE: &str = r##"penwidth=3, color="#c2410c", fontcolor="#c2410c""##;

/// In ascending order of prominence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EdgeStyle {
    Hidden,
    Plain,
    Best,
    /// A best move of this many stones.
    BestWithCount(u64),
}

/// The part of a game to draw.
pub(crate) struct Picture<'a> {
    graph: &'a Rows,
    labels: &'a Labels<'a>,
    /// In ascending order.
    pub(crate) nodes: Vec<u32>,
}

impl<'a> Picture<'a> {
    pub(crate) fn new(
        graph: &'a Rows,
        labels: &'a Labels<'a>,
        options: &DrawOptions,
        origin: Origin<'_>,
    ) -> Result<Self> {
        let mut nodes = match find_start(labels, options, origin)? {
            Some(start) => graph.neighbourhood(start, options.depth, MAX_NODE_COUNT + 1),
            None => (0..labels.len()).collect(),
        };
        let hint = "pass a lower --depth, or another node to --around";
        check_size(nodes.len(), origin, hint)?;
        nodes.sort_unstable();
        Ok(Self {
            graph,
            labels,
            nodes,
        })
    }

    /// `describe_node` gives the lines below a node's label, and `is_marked` a double border.
    /// `style_edge` takes a source and a target, which is `None` for a move out of the game.
    pub(crate) fn write(
        &self,
        caption: &str,
        describe_node: &dyn Fn(u32) -> String,
        is_marked: &dyn Fn(u32) -> bool,
        style_edge: &dyn Fn(u32, Option<u32>) -> EdgeStyle,
        output: &mut Output,
    ) -> Result<()> {
        let mut out = BufWriter::new(output);
        writeln!(out, "digraph game {{\n{DEFAULT_ATTRIBUTES}")?;
        let is_partial = self.nodes.len() < self.labels.len() as usize;
        let caption = [caption, if is_partial { PARTIAL_KEY } else { "" }].concat();
        writeln!(out, "  label=\"\\n{}\\l\";", caption.replace('\n', "\\l"))?;
        for &node in &self.nodes {
            let name = escape_label(self.labels.get(node));
            let lines = describe_node(node).trim_end().replace('\n', "<br/>");
            let mark = if is_marked(node) { MARKED_NODE } else { "" };
            writeln!(out, "  n{node} [label=<<b>{name}</b><br/>{lines}>{mark}];")?;
        }
        for &node in &self.nodes {
            self.write_edges(node, &|target| style_edge(node, target), &mut out)?;
        }
        writeln!(out, "}}")?;
        Ok(out.flush()?)
    }

    fn write_edges(
        &self,
        node: u32,
        style_edge: &dyn Fn(Option<u32>) -> EdgeStyle,
        out: &mut dyn Write,
    ) -> Result<()> {
        // All moves that leave the picture share one arrow.
        let (mut outside_count, mut outside_style) = (0, EdgeStyle::Plain);
        for target in self.graph.distinct_successors(node) {
            match style_edge(Some(target)) {
                EdgeStyle::Hidden => {}
                style if self.nodes.binary_search(&target).is_ok() => {
                    let attributes = format_attributes(style, "");
                    writeln!(out, "  n{node} -> n{target}{attributes};")?;
                }
                style => {
                    (outside_count, outside_style) = (outside_count + 1, style.max(outside_style))
                }
            }
        }
        let (text, style) = match style_edge(None) {
            _ if outside_count > 0 => (format!("{outside_count} more"), outside_style),
            EdgeStyle::Hidden | EdgeStyle::Plain => return Ok(()),
            style => ("out".to_owned(), style),
        };
        writeln!(out, "  x{node} [label=\"{text}\", shape=plain];")?;
        let attributes = format_attributes(style, " [style=dashed]");
        Ok(writeln!(out, "  n{node} -> x{node}{attributes};")?)
    }
}

/// The node of `--around`. Without that option, fails if the game is too large to be drawn whole.
pub(crate) fn find_start(
    labels: &Labels<'_>,
    options: &DrawOptions,
    origin: Origin<'_>,
) -> Result<Option<u32>> {
    if let Some(name) = &options.around {
        return find_node("--around", name, labels, origin).map(Some);
    }
    let hint = "draw a part of it with --around NODE and --depth K";
    check_size(labels.len() as usize, origin, hint).map(|()| None)
}

fn check_size(node_count: usize, origin: Origin<'_>, hint: &str) -> Result<()> {
    if node_count > MAX_NODE_COUNT {
        let cause = format!("the drawing would have more than {MAX_NODE_COUNT} nodes");
        return Err(with_hint(origin.error(cause), Some(hint)));
    }
    Ok(())
}

fn format_attributes(style: EdgeStyle, plain_attributes: &str) -> String {
    match style {
        EdgeStyle::Hidden | EdgeStyle::Plain => plain_attributes.to_owned(),
        EdgeStyle::Best => format!(" [{BEST_EDGE}]"),
        EdgeStyle::BestWithCount(count) => {
            let noun = if count == 1 { "stone" } else { "stones" };
            format!(" [label=\"  {count} {noun}  \", {BEST_EDGE}]")
        }
    }
}

pub(crate) fn format_stones(count: u64) -> String {
    match count {
        0..=MAX_DRAWN_STONES => "●".repeat(count as usize),
        _ => format!("● × {count}"),
    }
}

pub(crate) fn describe_nim_sum(nim_sum: u64) -> String {
    let outcome = if nim_sum == 0 { "loses" } else { "wins" };
    format!("The player to move {outcome}: the nim-sum is {nim_sum}.")
}

/// Escapes `label` for DOT's HTML-like strings, in which a backslash still starts an escape.
fn escape_label(label: Label<'_>) -> String {
    let name = match label {
        Label::Number(number) => return number.to_string(),
        Label::Name(name) => escape_invalid_utf8(name),
    };
    let mut escaped = String::new();
    for (index, character) in name.chars().enumerate() {
        match character {
            _ if index == MAX_NAME_CHARS => return escaped + "…",
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\\' => escaped += r"\\",
            // XML does not allow these.
            ..' ' | '\u{7f}' | '\u{fffe}' | '\u{ffff}' => {
                escaped += &format!(r"\{}", character.escape_default());
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
