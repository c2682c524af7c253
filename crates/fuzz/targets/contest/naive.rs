//! The contest format, one byte and one number at a time.

use std::collections::VecDeque;

use grundy_csr::MAX_NODES;
use grundy_formats::contest::{Numbering, Section};
use grundy_formats::error::{ContestError, SectionSize};
use grundy_formats::{Error, Excerpt, SourceLocation};
use grundy_scan::TokenError;
use grundy_scan::chunks::MAX_TOKEN_BYTES;

use crate::{Contest, Layout};

pub fn read(bytes: &[u8], layout: &Layout) -> Result<Contest, Error> {
    let mut tokens = Tokens::of(&decode(bytes));
    let (location, n) = tokens.next()?.ok_or(grundy_formats::Fault::Empty)?;
    if n == 0 || n > MAX_NODES.into() {
        return Err(Error::at(location, ContestError::NodeCount(n)));
    }
    let mut contest = Contest {
        header: vec![n],
        counts: Vec::new(),
        nodes: Vec::new(),
    };
    if !layout.is_tree {
        let (_, m) = tokens
            .next()?
            .ok_or(Error::at(tokens.end, ContestError::NoEdgeCount))?;
        contest.header.push(m);
    }
    let link_count = contest.header.get(1).copied().unwrap_or(n - 1);
    let (first, last) = (
        first_node(layout.numbering),
        first_node(layout.numbering) + n - 1,
    );

    let mut last_section = None;
    for section in layout.sections.iter() {
        let (size, len) = match section {
            Section::Counts => (SectionSize(section, n), n),
            Section::Edges => (
                SectionSize(section, link_count),
                link_count.saturating_mul(2),
            ),
            Section::Parents => (SectionSize(section, link_count), link_count),
        };
        for index in 0..len {
            match tokens
                .next()?
                .ok_or(Error::at(tokens.end, ContestError::TooFew(size, index)))?
            {
                (_, count) if section == Section::Counts => contest.counts.push(count),
                (_, node) if (first..=last).contains(&node) => {
                    contest.nodes.push((node - first) as u32)
                }
                (location, node) => {
                    return Err(Error::at(
                        location,
                        ContestError::OutOfRange(node, first..=last),
                    ));
                }
            }
        }
        last_section = Some((size, len));
    }

    let (Some((location, _)), Some((expected, len))) = (tokens.next()?, last_section) else {
        return Ok(contest);
    };
    let is_exact = tokens.rest.iter().all(|(_, token)| number(token).is_ok());
    let number_count = len
        + 1
        + if is_exact {
            tokens.rest.len() as u64
        } else {
            0
        };
    Err(Error::at(
        location,
        ContestError::TooMany(expected, number_count, is_exact),
    ))
}

/// Whether `bytes` are what a judge would write for `contest`.
pub fn is_strict(bytes: &[u8], contest: &Contest, layout: &Layout) -> bool {
    let format_line =
        |numbers: &[u64]| Vec::from_iter(numbers.iter().map(u64::to_string)).join(" ") + "\n";
    let first = first_node(layout.numbering);
    let nodes = Vec::from_iter(contest.nodes.iter().map(|&node| u64::from(node) + first));
    let mut text = format_line(&contest.header);
    text.extend(layout.sections.iter().map(|section| match section {
        Section::Counts => format_line(&contest.counts),
        Section::Edges => nodes.chunks(2).map(format_line).collect(),
        Section::Parents => format_line(&nodes),
    }));
    let has_direction =
        layout.is_tree || layout.any_direction || nodes.chunks(2).all(|edge| edge[0] > edge[1]);
    // The empty line of a lone root's parents is optional.
    has_direction && (bytes == text.as_bytes() || bytes == text.replace("\n\n", "\n").as_bytes())
}

fn first_node(numbering: Numbering) -> u64 {
    u64::from(numbering == Numbering::FromOne)
}

fn decode(bytes: &[u8]) -> Vec<u8> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let mut units = Vec::from_iter(pairs.iter().copied().map(unit));
        // A character that is cut short is one bad character, be it one byte or three.
        if !odd.is_empty() && !matches!(units.last(), Some(0xd800..0xdc00)) {
            units.push(0xfffd);
        }
        String::from_utf16_lossy(&units).into_bytes()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => rest.to_vec(),
    }
}

struct Tokens {
    rest: VecDeque<(SourceLocation, Vec<u8>)>,
    end: SourceLocation,
}

impl Tokens {
    fn of(mut text: &[u8]) -> Self {
        let (mut rest, mut location) = (VecDeque::new(), SourceLocation { line: 1, column: 1 });
        let mut is_blank = true;
        while let Some(&byte) = text.first() {
            let len_until = |stop: fn(&[u8]) -> bool| {
                (0..text.len())
                    .find(|&index| stop(&text[index..]))
                    .unwrap_or(text.len())
            };
            let len = match separator_len(text) {
                0 if is_blank && b"#%".contains(&byte) => {
                    len_until(|text| b"\r\n".contains(&text[0]))
                }
                0 => {
                    let len = len_until(|text| separator_len(text) > 0);
                    rest.push_back((location, text[..len].to_vec()));
                    len
                }
                len => len,
            };
            if b"\r\n".contains(&byte) {
                (location.line, location.column, is_blank) = (location.line + 1, 1, true);
            } else {
                let characters = text[..len]
                    .iter()
                    .filter(|byte| !matches!(byte, 0x80..0xc0));
                location.column += characters.count() as u64;
                is_blank &= b" \t".contains(&byte);
            }
            text = &text[len..];
        }
        Self {
            rest,
            end: location,
        }
    }

    fn next(&mut self) -> Result<Option<(SourceLocation, u64)>, Error> {
        let Some((location, token)) = self.rest.pop_front() else {
            return Ok(None);
        };
        let number = number(&token).map_err(|cause| {
            let token = Excerpt::new(&token);
            Error::at(location, ContestError::Token(cause, token))
        })?;
        Ok(Some((location, number)))
    }
}

fn separator_len(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] | [0xc2, 0xa0, ..] => 2,
        [b' ' | b'\t' | b'\r' | b'\n' | b',' | b';', ..] => 1,
        _ => 0,
    }
}

/// An overlong token is judged by its head.
fn number(token: &[u8]) -> Result<u64, TokenError> {
    let head = &token[..token.len().min(MAX_TOKEN_BYTES + 1)];
    if !head.iter().all(u8::is_ascii_digit) {
        return Err(TokenError::NotANumber);
    }
    match String::from_utf8_lossy(head).parse() {
        Err(_) => Err(TokenError::TooLarge),
        Ok(_) if head.len() > MAX_TOKEN_BYTES => Err(TokenError::TooLong),
        Ok(number) => Ok(number),
    }
}
