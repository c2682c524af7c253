//! The header of a Matrix Market file. Its entries `i j` are then a table of edges from i to j.

use grundy_csr::MAX_NODES;

use super::sample::{Row, Sample, is_banner};
use crate::error::TableError;
use crate::table::{Cell, Dialect, Direction, ErrorAt, Table};
use crate::{Error, Fault, Format, Input};

/// What the banner may say in each of these columns. Values are ignored, so any field will do.
const BANNER_WORDS: [(usize, &[&str]); 3] = [
    (1, &["matrix"]),
    (2, &["coordinate"]),
    (4, &["general", "symmetric", "skew-symmetric", "hermitian"]),
];

/// Reads up to the first entry.
pub(super) fn read_header(input: &mut Input<'_>) -> Result<Table, Error> {
    let mut table = Table::new(Dialect::new(b' ', Format::Edges), 2);
    for parse_line in [parse_banner, parse_sizes, measure_first_entry] {
        let result = parse_line(&Sample::read(input, Some(true))?, &mut table);
        input.skip(result.map_err(|error| error.locate(input))?);
    }
    Ok(table)
}

/// This step and the next two each return the number of bytes that they consume.
fn parse_banner(sample: &Sample, table: &mut Table) -> Result<usize, ErrorAt> {
    let is_last = |row: &Row<'_>| row.mark.is_none() || is_banner(row.line);
    let first_row = sample.split(0, table.dialect).find(is_last);
    let Some(banner) = first_row.filter(|row| row.mark.is_some()) else {
        return find_row(sample, table)?.mismatch("a `%%MatrixMarket` line");
    };
    let missing = Cell {
        offset: banner.start + banner.line.len(),
        ..Cell::default()
    };
    for (column, choices) in BANNER_WORDS {
        let word = banner.cells.get(column).unwrap_or(&missing);
        if !choices.contains(&&*String::from_utf8_lossy(&word.text).to_lowercase()) {
            let choices = choices.join("` or `");
            return Err(word.mismatch(format!("`{choices}` in the Matrix Market banner")));
        }
    }
    if !banner.text(4).eq_ignore_ascii_case(b"general") {
        table.direction = Direction::BothWays;
    }
    Ok(banner.end)
}

fn parse_sizes(sample: &Sample, table: &mut Table) -> Result<usize, ErrorAt> {
    let row = find_row(sample, table)?;
    table.matrix_size = Some(match row.parse_numbers().as_deref() {
        Some(&[height, width, _]) if height != width => row.mismatch("a square matrix")?,
        Some(&[size, _, count]) if size <= MAX_NODES.into() => (size as u32, count),
        Some([_, _, _]) => row.mismatch(format!("at most {MAX_NODES} nodes"))?,
        _ => row.mismatch("the numbers of rows, columns and entries")?,
    });
    Ok(row.end)
}

/// Many files disagree with their banner about values, so the first entry sets the width.
fn measure_first_entry(sample: &Sample, table: &mut Table) -> Result<usize, ErrorAt> {
    match find_row(sample, table) {
        Ok(row) if row.cells.len() < 2 => return row.refuse(TableError::OneColumn),
        Ok(row) => (table.min_width, table.max_width) = (row.cells.len(), row.cells.len()),
        Err(_) => {}
    }
    Ok(0)
}

fn find_row<'t>(sample: &'t Sample, table: &Table) -> Result<Row<'t>, ErrorAt> {
    let (start, _) = sample.top_lines().last().unwrap_or_default();
    (table.dialect).split(&sample.text, start, true, &mut Vec::new())?;
    let row = sample.rows(0, table.dialect).next();
    row.ok_or_else(|| ErrorAt::new(0, Fault::Empty))
}
