//! The commands of the graph game.

mod answers;
mod check;
mod draw;
mod estimate;
mod file;
mod pack;
mod request;
mod solve;
mod strategy;

use anyhow::Result;

use self::request::Request;
use crate::args::graph::Command;
use crate::memory::MemoryLimit;
use crate::output::{Content, Output};

pub(crate) fn run(command: &Command) -> Result<()> {
    let content = match command {
        Command::Removals(args) => Content::Report(&args.options.report),
        Command::Values(args) => Content::Table(&args.options.report),
        Command::Moves(args) => Content::Report(&args.options),
        Command::Strategy(args) => Content::Table(&args.options.table.report),
        Command::Check(args) => Content::Report(&args.options.check.report),
        Command::Pack(_) => Content::Binary,
        Command::Draw(_) => Content::Picture,
    };
    let request = &Request::new(command);
    let path = request.options.common.run.output.as_deref();
    let mut output = Output::open(path, &request.list_inputs(), content)?;
    let out = &mut output;
    let work = || match command {
        Command::Removals(args) => answers::write_removals(request, args.options.list, out),
        Command::Values(_) => answers::write_values(request, out),
        Command::Moves(_) => answers::write_moves(request, out),
        Command::Strategy(args) => strategy::write_strategy(request, &args.options, out),
        Command::Check(args) => check::check_graph(request, &args.options, out),
        Command::Pack(_) => pack::pack_graph(request, out),
        Command::Draw(args) => draw::draw_graph(request, &args.options, out),
    };
    let limit = MemoryLimit::new(request.options.memory);
    limit.run(work, || estimate::explain_out_of_memory(request, &limit))?;
    Ok(output.commit()?)
}
