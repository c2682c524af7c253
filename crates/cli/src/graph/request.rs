//! What a command line says about a graph's file, whichever command it is.

use std::ffi::OsString;
use std::sync::OnceLock;

use grundy_formats::Hints;

use crate::args::graph::{Command, EndOptions, GraphOptions};
use crate::args::{CommandArgs, PositionOptions};
use crate::origin::Origin;

pub(super) struct Request<'a> {
    pub(super) options: &'a GraphOptions,
    pub(super) position: Option<&'a PositionOptions>,
    pub(super) ends: Option<&'a EndOptions>,
    pub(super) hints: Hints,
    /// Whether exact stone counts are needed, and not only a `Position`.
    pub(super) needs_counts: bool,
    /// An option that names nodes, with its values.
    pub(super) selection: (&'static str, &'a [OsString]),
    /// The node count in the file's header, once that has been read.
    pub(super) declared_node_count: OnceLock<u32>,
}

impl<'a> Request<'a> {
    pub(super) fn new(command: &'a Command) -> Self {
        let (options, position) = match command {
            Command::Strategy(args) => (&args.game, None),
            Command::Pack(args) => (&args.game.graph, Some(&args.game.position)),
            Command::Removals(CommandArgs { game, .. })
            | Command::Values(CommandArgs { game, .. })
            | Command::Moves(CommandArgs { game, .. })
            | Command::Check(CommandArgs { game, .. })
            | Command::Draw(CommandArgs { game, .. }) => (&game.graph, Some(&game.position)),
        };
        let mut hints = options.format.hints(&options.common);
        let (mut ends, mut selection) = (None, ("--node", &[][..]));
        match command {
            Command::Removals(_) | Command::Moves(_) => hints.needs_stones = true,
            Command::Values(args) => selection.1 = &args.options.node,
            Command::Strategy(CommandArgs { options, .. }) => {
                ends = Some(&options.ends);
                selection = match options.from {
                    Some(_) => ("--from", options.from.as_slice()),
                    None => ("--node", &options.table.node),
                };
            }
            Command::Check(args) => args.options.check.add_to(&mut hints),
            Command::Pack(_) => {}
            Command::Draw(args) => ends = Some(&args.options.ends),
        }
        hints.needs_stones &= !position.is_some_and(PositionOptions::is_given);
        Self {
            options,
            position,
            ends,
            hints,
            needs_counts: matches!(command, Command::Pack(_) | Command::Draw(_)),
            selection,
            declared_node_count: OnceLock::new(),
        }
    }

    pub(super) fn origin(&self) -> Origin<'a> {
        self.options.common.origin()
    }

    pub(super) fn list_inputs(&self) -> Vec<Origin<'a>> {
        let mut inputs = vec![self.origin()];
        inputs.extend(self.position.and_then(PositionOptions::stones_origin));
        inputs.extend(self.ends.and_then(EndOptions::ends_origin));
        inputs
    }
}
