//! The bytes of a packed file, read a range at a time so that few of them stay resident.

use std::io::{self, Read};
use std::ops::Range;

use grundy_csr::storage::WORKING_BYTES_PER_NODE;
use grundy_runtime::budget::{self, ExternalMemory};
use grundy_runtime::memory::ensure_len;
use grundy_runtime::spill::{Address, SpillBuffer, SpillWriter};
use grundy_runtime::tasks::split_range;
use grundy_scan::Input;

use super::header::Header;
use crate::error::{Error, PackedError};

/// A stream is buffered in blocks of this size.
const BLOCK_BYTES: usize = 64 << 10;

#[derive(Debug)]
pub(super) enum Storage<'a> {
    /// A slice or a file. If its memory is charged, it stays resident, which spares each pass its
    /// page faults.
    Seekable(Input<'a>, Option<ExternalMemory>),
    /// A copy of a stream, and the address of each block.
    Buffered(SpillBuffer<u8>, Vec<Address>),
}

/// One thread's reader of an array, which only moves forward.
pub(super) struct Cursor<'s, 'a> {
    storage: &'s Storage<'a>,
    array_start: usize,
    /// The rest of a seekable input, and where that starts.
    unread: Option<(Input<'a>, usize)>,
    buffer: Vec<u8>,
}

impl<'a> Storage<'a> {
    /// Checks the length of the file, and leaves enough of the budget for the arrays by node.
    pub(super) fn new(input: Input<'a>, header: &Header) -> Result<Self, Error> {
        let (size, declared_len) = (header.size(), header.file_bytes());
        let node_bytes = size.node_count * WORKING_BYTES_PER_NODE;
        let working_bytes = size.label_bytes.saturating_add(node_bytes);
        budget::set_headroom(working_bytes);
        let max_resident_len = (budget::get_available_bytes() / 4).saturating_sub(working_bytes);
        let (storage, len) = match input.size() {
            Some(len) => {
                let is_resident = input.remaining().is_some() && len <= max_resident_len;
                let charge = is_resident.then(|| ExternalMemory::new(len));
                (Self::Seekable(input, charge), len)
            }
            // One byte more shows whether the stream ends where it should.
            None => Self::copy_stream(input, declared_len.saturating_add(1))?,
        };
        (len >= declared_len).ok_or(PackedError::TooShort(declared_len, len))?;
        (len == declared_len).ok_or(PackedError::TooLong(declared_len))?;
        Ok(storage)
    }

    fn copy_stream(input: Input<'_>, max_len: u64) -> io::Result<(Self, u64)> {
        let (mut stream, mut writer) = (input.take(max_len), SpillWriter::default());
        let mut addresses = Vec::new();
        loop {
            let (address, block) = writer.append(BLOCK_BYTES);
            addresses.push(address);
            // An input fills the buffer unless it ends.
            if stream.read(&mut block[..BLOCK_BYTES])? < BLOCK_BYTES {
                let buffer = SpillBuffer::from_iter([writer]);
                return Ok((Self::Buffered(buffer, addresses), max_len - stream.limit()));
            }
        }
    }

    pub(super) fn create_cursor(&self, array_start: usize) -> Cursor<'_, 'a> {
        Cursor {
            storage: self,
            array_start,
            unread: None,
            buffer: Vec::new(),
        }
    }
}

impl Cursor<'_, '_> {
    /// The bytes of a `range` of the array, which must not start before the previous one.
    pub(super) fn read(&mut self, range: Range<usize>) -> io::Result<&[u8]> {
        let (start, len) = (self.array_start + range.start, range.len());
        match self.storage {
            Storage::Seekable(input, Some(_)) if let Some(bytes) = input.remaining() => {
                Ok(&bytes[start..start + len])
            }
            Storage::Seekable(input, _) => {
                let clone = || (input.try_clone().expect("it is no stream"), 0);
                let (input, position) = self.unread.get_or_insert_with(clone);
                // This also releases the mapped pages that lie well behind.
                input.skip(start - std::mem::replace(position, start));
                Ok(&input.peek(len)?[..len])
            }
            Storage::Buffered(buffer, addresses) => {
                let bytes = ensure_len(&mut self.buffer, len);
                for part in split_range(start..start + len, BLOCK_BYTES) {
                    let mut address = addresses[part.start / BLOCK_BYTES];
                    address.offset += (part.start % BLOCK_BYTES) as u32;
                    let copy = &mut bytes[part.start - start..part.end - start];
                    match buffer.get_in_memory(address) {
                        [] => buffer.read_spilled(address, copy),
                        stored => copy.copy_from_slice(&stored[..part.len()]),
                    }
                }
                Ok(bytes)
            }
        }
    }
}
