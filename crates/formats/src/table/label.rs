//! From a cell to the number or name of a node.

use super::cell::{Cell, ErrorAt, Kind};
use super::dialect::{trim_end, trim_start};
use super::{Naming, Table};
use crate::error::TableError;
use crate::labels::{Label, MAX_NAME_BYTES, parse_number};

impl Table {
    /// The label of the node in `cell`.
    pub(crate) fn parse_label<'c>(&self, cell: &'c Cell<'_>) -> Result<Label<'c>, ErrorAt> {
        if let Some((node_count, _)) = self.matrix_size {
            return match parse_number(&cell.text).unwrap_or(0).wrapping_sub(1) {
                index if index < node_count.into() => Ok(Label::Number(index)),
                _ => Err(cell.mismatch(format!("a node from 1 to {node_count}"))),
            };
        }
        let error = match (cell.kind(), self.naming) {
            (Kind::Number(number) | Kind::Decimal(number), Naming::Numbers) => {
                return Ok(Label::Number(number));
            }
            _ if !cell.is_filled() => |_| TableError::EmptyCell,
            _ if cell.text.contains(&0) => TableError::Nul,
            _ if cell.text.len() > MAX_NAME_BYTES => {
                return Err(cell.mismatch(format!("a name of at most {MAX_NAME_BYTES} bytes")));
            }
            (Kind::ErrorValue, _) => TableError::ErrorValue,
            (_, Naming::AnyText) => return Ok(Label::Name(&cell.text)),
            (Kind::Null, _) if !cell.is_quoted => TableError::Null,
            (_, Naming::Names) if cell.is_bare(b"-1") => TableError::Null,
            (Kind::Rounded, _) => TableError::Rounded,
            (_, Naming::Numbers) => TableError::NameAmongNumbers,
            (Kind::Number(_), _) => TableError::NumberAmongNames,
            _ => return Ok(Label::Name(&cell.text)),
        };
        Err(cell.error(error))
    }

    /// Checks `cells`, and returns the error that comes first in the file.
    pub(crate) fn check_labels(&self, cells: &[Cell<'_>]) -> Result<(), ErrorAt> {
        let errors = cells.iter().filter_map(|cell| self.parse_label(cell).err());
        errors.min_by_key(|error| error.offset).map_or(Ok(()), Err)
    }

    /// Whether `cell` stands for no node, as the parent of a root does.
    pub(crate) fn is_null(&self, cell: &Cell<'_>) -> bool {
        let is_marker = match cell.kind() {
            Kind::Null => !cell.is_quoted,
            kind => kind == Kind::Negative,
        };
        !cell.is_filled() || (is_marker && self.naming != Naming::AnyText)
    }

    /// Whether `name` means itself in any cell, with or without quotes. The vector path does not
    /// look inside names, so its result counts only if all of them are ordinary.
    #[inline]
    pub(crate) fn is_ordinary_name(&self, name: &[u8]) -> bool {
        let is_name = match Kind::of(name) {
            Kind::Text | Kind::Numeral | Kind::Decimal(_) => true,
            Kind::ErrorValue => false,
            Kind::Number(0) if self.root_below_zero.is_some() => false,
            Kind::Negative if !self.is_nullable[1] && name != b"-1" => true,
            _ => self.naming == Naming::AnyText,
        };
        let is_heading = matches!(&self.headings, Some([_, heading]) if heading == name);
        let trimmed = trim_end(trim_start(name, [0; 2]), [0; 2]);
        is_name && !is_heading && trimmed.len() == name.len() && name.len() <= MAX_NAME_BYTES
    }
}
