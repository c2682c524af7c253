//! NumPy's `.npy` format, version 1.0, for an array of records.

use grundy_formats::Labels;
use itertools::Itertools;

use super::Field;

/// The type of a column in an array.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NpyType {
    Uint64,
    /// A number below 2^63, or -1 where it is missing.
    Int64,
    /// A string of at most this many ASCII characters.
    Unicode(usize),
}

impl NpyType {
    /// Appends `field`, or returns `None` if this type cannot represent it.
    #[inline(always)]
    pub(super) fn append(
        self,
        field: Field<'_>,
        labels: &Labels<'_>,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let field = match field {
            Field::Node(node) => Field::Number(labels.get(node).number()?),
            _ => field,
        };
        match (self, field) {
            (Self::Uint64, Field::Number(number)) => out.extend(number.to_le_bytes()),
            (Self::Int64, Field::Number(number)) => {
                out.extend(i64::try_from(number).ok()?.to_le_bytes());
            }
            (Self::Int64, Field::Missing) => out.extend((-1_i64).to_le_bytes()),
            (Self::Unicode(width), Field::Text(text)) if text.len() <= width => {
                for index in 0..width {
                    out.extend([*text.get(index).unwrap_or(&0), 0, 0, 0]);
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// The magic number, a length, and a padded Python dictionary.
pub(super) fn format_header(columns: &[(&str, NpyType)], row_count: u64) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const PREFIX_LEN: usize = MAGIC.len() + size_of::<u16>();
    const ALIGNMENT: usize = 64;

    let format_column = |(name, npy_type): &(&str, NpyType)| match npy_type {
        NpyType::Uint64 => format!("('{name}', '<u8')"),
        NpyType::Int64 => format!("('{name}', '<i8')"),
        // Unlike the narrower `S`, this compares equal to Python's strings.
        NpyType::Unicode(width) => format!("('{name}', '<U{width}')"),
    };
    let fields = columns.iter().map(format_column).join(", ");
    let dictionary =
        format!("{{'descr': [{fields}], 'fortran_order': False, 'shape': ({row_count},)}}");
    let len = (PREFIX_LEN + dictionary.len() + 1).next_multiple_of(ALIGNMENT) - PREFIX_LEN;
    let padded = format!("{dictionary:0$}\n", len - 1);
    [MAGIC, &(len as u16).to_le_bytes(), padded.as_bytes()].concat()
}
