//! The programs given with `--peer`.

use std::ffi::OsString;
use std::process::Command;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::game::Game;

/// The column of the built-in baselines. A peer with this name replaces them.
pub(super) const BASELINE: &str = "baseline";
/// The peer of the heap games. It runs on no file.
pub(super) const OGSOLVE: &str = "ogsolve";
/// The scopes that stand for all inputs of a game.
pub(super) const GAME_SCOPES: [(&str, Game); 2] = [("graphs", Game::Graph), ("trees", Game::Tree)];

#[derive(Clone, Debug)]
pub(super) struct Peer {
    pub(super) name: String,
    /// Names of inputs or of [`GAME_SCOPES`]. Empty for all inputs.
    pub(super) scopes: Vec<String>,
    pub(super) argv: Vec<OsString>,
}

impl Peer {
    pub(super) fn supports(&self, input_name: &str, game: Game) -> bool {
        let is_match = |scope: &String| scope == input_name || GAME_SCOPES.contains(&(scope, game));
        self.name != OGSOLVE && (self.scopes.is_empty() || self.scopes.iter().any(is_match))
    }
}

impl FromStr for Peer {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (label, command) = text
            .split_once('=')
            .context("expected NAME[@SCOPE]=COMMAND")?;
        let mut parts = label.split(['@', ',']).map(str::to_owned);
        let name = parts.next().unwrap_or_default();
        let argv = shlex::split(command).context("a quote in COMMAND is not closed")?;
        ensure!(!name.is_empty(), "NAME is empty");
        ensure!(!argv.is_empty(), "COMMAND is empty");
        Ok(Self {
            name,
            scopes: parts.collect(),
            argv: argv.into_iter().map(OsString::from).collect(),
        })
    }
}

/// Looks among `peers` and then on `PATH`. Prints a note if `ogsolve` is in neither.
pub(super) fn find_ogsolve(peers: &[Peer]) -> Option<Peer> {
    if let Some(peer) = peers.iter().find(|peer| peer.name == OGSOLVE) {
        return Some(peer.clone());
    }
    if let Err(error) = Command::new(OGSOLVE).arg("--version").output() {
        eprintln!(
            "note: skipping ogsolve: {error}. Add it to PATH, or pass --peer ogsolve=COMMAND"
        );
        return None;
    }
    Some(Peer {
        name: OGSOLVE.into(),
        scopes: Vec::new(),
        argv: vec![OGSOLVE.into()],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scope_selects_games_and_inputs() {
        let peer: Peer = "tuned@graphs,tree=./solve 'a b' --x=1".parse().unwrap();
        assert_eq!(peer.name, "tuned");
        assert_eq!(peer.argv, ["./solve", "a b", "--x=1"]);
        assert!(peer.supports("deep", Game::Graph));
        assert!(peer.supports("tree", Game::Tree));
        assert!(!peer.supports("tree-relabelled", Game::Tree));
    }

    #[test]
    fn name_and_command_are_required() {
        for text in ["tuned", "=solve", "tuned=", "tuned='solve"] {
            assert!(text.parse::<Peer>().is_err(), "{text}");
        }
    }
}
