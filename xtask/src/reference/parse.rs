//! A byte-at-a-time parser for contest files.

use std::io::{BufReader, Bytes, Read};

use anyhow::{Context, Result, bail, ensure};

use super::tree::find_parents;
use crate::game::{Game, Toward};
use crate::position::{GraphPosition, Position, TreePosition};
use crate::sections::{Section, Sections};

/// Parses numbers separated by ASCII whitespace, exactly as many as the header declares. Without a
/// `counts` section, every node gets one stone.
pub(crate) fn parse_contest(
    game: Game,
    toward: Toward,
    sections: Sections,
    reader: impl Read,
) -> Result<Position> {
    let mut scanner = Scanner(BufReader::with_capacity(1 << 16, reader).bytes());
    let node_count = u32::try_from(scanner.read_number()?).context("too many nodes")?;
    let edge_count = match game {
        Game::Graph => scanner.read_number()?,
        Game::Tree => u64::from(node_count.checked_sub(1).context("a tree needs a root")?),
    };
    let (mut counts, mut edges, mut parents) = (Vec::new(), Vec::new(), vec![0]);
    for section in sections.iter() {
        match section {
            Section::Counts => {
                for _ in 0..node_count {
                    counts.push(scanner.read_number()?);
                }
            }
            Section::Edges => {
                for _ in 0..edge_count {
                    edges.push([
                        scanner.read_node(node_count)?,
                        scanner.read_node(node_count)?,
                    ]);
                }
            }
            Section::Parents => {
                for _ in 0..edge_count {
                    parents.push(scanner.read_node(node_count)?);
                }
            }
        }
    }
    let extra_number = scanner.try_read_number()?;
    ensure!(
        extra_number.is_none(),
        "more numbers than the header declares"
    );

    counts.resize(node_count as usize, 1);
    if game == Game::Graph {
        return Ok(Position::Graph(GraphPosition { counts, edges }));
    }
    if sections.contains(Section::Edges) {
        parents = find_parents(&edges)?;
    }
    Ok(Position::Tree(TreePosition {
        counts,
        parents,
        edges,
        toward,
    }))
}

struct Scanner<R>(Bytes<BufReader<R>>);

impl<R: Read> Scanner<R> {
    /// Returns `None` at the end of the file.
    fn try_read_number(&mut self) -> Result<Option<u64>> {
        let mut number: Option<u64> = None;
        for byte in &mut self.0 {
            match byte? {
                digit @ b'0'..=b'9' => {
                    let tens = number.unwrap_or(0).checked_mul(10);
                    number = tens.and_then(|tens| tens.checked_add((digit - b'0').into()));
                    ensure!(number.is_some(), "a number is above 2^64 - 1");
                }
                byte if !byte.is_ascii_whitespace() => {
                    bail!("unexpected `{}`", byte.escape_ascii())
                }
                _ if number.is_some() => break,
                _ => {}
            }
        }
        Ok(number)
    }

    fn read_number(&mut self) -> Result<u64> {
        let number = self.try_read_number()?;
        number.context("fewer numbers than the header declares")
    }

    fn read_node(&mut self, node_count: u32) -> Result<u32> {
        let number = self.read_number()?;
        ensure!(
            (1..=node_count.into()).contains(&number),
            "node {number} is outside 1..{node_count}"
        );
        Ok(number as u32 - 1)
    }
}
