//! The commands of the tree game.

mod file;

use std::collections::HashMap;

use anyhow::{Result, bail};
use grundy_csr::{Edge, EdgeSlice, Rows};
use grundy_formats::Format;
use grundy_tree::{Move, Swap, Toward};

use self::file::TreeGame;
use crate::args::tree::{Command, TreeOptions};
use crate::args::{CommandArgs, DrawOptions};
use crate::dot::{self, EdgeStyle, Picture};
use crate::memory::MemoryLimit;
use crate::output::{Content, Field, Output, Report};
use crate::usage::UsageError;

pub(crate) fn run(command: &Command) -> Result<()> {
    let (options, content) = match command {
        Command::Swaps(args) => (&args.game, Content::Report(&args.options.report)),
        Command::Moves(args) => (&args.game, Content::Report(&args.options)),
        Command::Check(args) => (&args.game, Content::Report(&args.options.report)),
        Command::Draw(args) => (&args.game, Content::Picture),
    };
    let mut hints = options.format.hints(&options.common);
    match command {
        _ if hints.declared_format() == Some(Format::Sums) => {
            bail!(UsageError("--format sums is for graphs only"))
        }
        Command::Swaps(_) | Command::Moves(_) => hints.needs_stones = true,
        Command::Check(args) => args.options.add_to(&mut hints),
        Command::Draw(_) => {}
    }
    let mut inputs = vec![options.common.origin()];
    inputs.extend(options.position.stones_origin());
    let mut output = Output::open(options.common.run.output.as_deref(), &inputs, content)?;
    let work = || {
        let game = TreeGame::open(options, hints)?;
        match command {
            Command::Swaps(args) => write_swaps(game, args.options.list, &mut output),
            Command::Moves(_) => write_moves(game, &mut output),
            Command::Check(_) => write_summary(game, &mut output),
            Command::Draw(args) => draw_tree(game, args, &mut output),
        }
    };
    let limit = MemoryLimit::of_system();
    limit.run(work, || limit.explain("the tree"))?;
    Ok(output.commit()?)
}

fn write_swaps(game: TreeGame<'_>, is_list: bool, output: &mut Output) -> Result<()> {
    let (labels, position) = game.read_parities()?;
    let mut report = Report::new(output, Some(&labels));
    report.add_detail("nodes", labels.len());
    report.add_detail("nim_sum", position.nim_sum().0);
    report.add_detail("outcome", position.outcome().as_str());
    if !is_list || report.shows_details() {
        report.add_answer("count", position.count_winning_swaps().into());
    }
    if !is_list {
        return report.finish();
    }
    let mut list = report.start_list("swaps", &["u", "v"])?;
    list.write_items(position.winning_swaps(), |&Swap { low, high }, rows| {
        rows.push([Field::Node(low), Field::Node(high)]);
    })
}

fn write_moves(game: TreeGame<'_>, output: &mut Output) -> Result<()> {
    let (labels, position) = game.read_tree()?;
    let mut report = Report::new(output, Some(&labels));
    report.add_detail("nodes", labels.len());
    report.add_detail("nim_sum", position.nim_sum().0);
    report.add_answer("outcome", position.outcome().as_str().into());
    let mut list = report.start_list("moves", &["from", "to", "count"])?;
    list.write_ranges(labels.len() as usize, &|nodes, rows| {
        for Move { from, to, stones } in
            position.winning_moves(nodes.start as u32..nodes.end as u32)
        {
            rows.push([Field::Node(from), to.map(Field::Node).into(), stones.into()]);
        }
    })
}

fn write_summary(game: TreeGame<'_>, output: &mut Output) -> Result<()> {
    let (has_position, (_, position)) = (game.has_position, game.read_tree()?);
    let mut report = Report::new(output, None).into_summary();
    report.add_detail("nodes", position.tree().node_count());
    report.add_detail("leaves", position.tree().leaf_count());
    report.add_detail("height", position.tree().height());
    if has_position {
        report.add_detail("nim_sum", position.nim_sum().0);
        report.add_detail("outcome", position.outcome().as_str());
    }
    report.finish()
}

fn draw_tree(
    game: TreeGame<'_>,
    args: &CommandArgs<TreeOptions, DrawOptions>,
    output: &mut Output,
) -> Result<()> {
    const KEY: &str = "\
● is a stone. A double border marks a count that enters the nim-sum.
A thick arrow is a winning move, with the number of stones to move.";

    let origin = args.game.common.origin();
    dot::find_start(&game.labels, &args.options, origin)?;
    let (labels, position) = game.read_tree()?;
    let get_parent_edge = |node| {
        let parent = position.tree().parent(node)?;
        Some(Edge::from(match args.game.toward {
            Toward::Leaves => (parent, node),
            Toward::Root => (node, parent),
        }))
    };
    let edges = Vec::from_iter((0..labels.len()).filter_map(get_parent_edge));
    let Ok(graph) = Rows::build(EdgeSlice::new(labels.len(), &edges)?);
    let picture = Picture::new(&graph, &labels, &args.options, origin)?;
    let winning_moves: HashMap<_, _> = position
        .winning_moves(0..labels.len())
        .filter(|winning| picture.nodes.binary_search(&winning.from).is_ok())
        .map(|Move { from, to, stones }| ((from, to), EdgeStyle::BestWithCount(stones)))
        .collect();

    let describe_node = |node| match position.count(node) {
        0 => "empty".to_owned(),
        count => dot::format_stones(count),
    };
    let is_live = |node| position.parities().is_live(node);
    let style_edge = |from, to| *winning_moves.get(&(from, to)).unwrap_or(&EdgeStyle::Plain);
    let caption = format!("{}\n{KEY}", dot::describe_nim_sum(position.nim_sum().0));
    picture.write(&caption, &describe_node, &is_live, &style_edge, output)
}
