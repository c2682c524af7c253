//! The position that `--stones` and `--stone` give, which replaces the one in the game's file.

use std::ffi::OsString;

use anyhow::{Context, Result};
use grundy_formats::{Labels, Limits, stones};
use grundy_scan::Input;

use crate::args::PositionOptions;
use crate::input::{find_nodes, open_auxiliary};
use crate::message::explain_read_error;
use crate::origin::Origin;

/// A position that can be read once the labels of the game are known.
pub(crate) struct PositionSource<'a> {
    file: Option<(Origin<'a>, Input<'static>)>,
    single_stones: &'a [OsString],
    game: Origin<'a>,
}

impl<'a> PositionSource<'a> {
    /// Opens the stones file now, so that a wrong path fails early. Returns `None` if `options` give
    /// no position.
    pub(crate) fn open(options: &'a PositionOptions, game: Origin<'a>) -> Result<Option<Self>> {
        let file = match options.stones_origin() {
            Some(origin) => Some((origin, open_auxiliary(origin, game)?)),
            None if !options.is_given() => return Ok(None),
            None => None,
        };
        Ok(Some(Self {
            file,
            single_stones: &options.stone,
            game,
        }))
    }

    /// Returns ascending nodes, each with its stone count.
    pub(crate) fn read_piles(
        self,
        labels: &Labels<'_>,
        limits: &Limits,
    ) -> Result<Vec<(u32, u64)>> {
        let (mut origin, mut piles) = (self.game, Vec::new());
        if let Some((file, input)) = self.file {
            origin = file;
            piles =
                stones::read(input, labels).map_err(|error| explain_read_error(file, &error))?;
        }
        for node in find_nodes("--stone", self.single_stones, labels, self.game)? {
            stones::add(&mut piles, node, labels).context("--stone")?;
        }
        let result = limits.check_piles(piles.iter().copied(), labels);
        result.map_err(|violation| origin.error(violation))?;
        Ok(piles)
    }
}
