//! From a file's bytes to UTF-8 text, through gzip, zstd, xz, bzip2 or UTF-16.

mod decoder;

use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use grundy_runtime::tasks::lock;
use grundy_scan::Input;

use self::decoder::Decoder;
use crate::error::{Compressor, Error, Fault};

const EXTENSIONS: [&str; 7] = ["gz", "gzip", "bgz", "zst", "zstd", "xz", "bz2"];

/// The binary formats that are not read, by the offset and the bytes of their magic numbers.
const MAGIC_NUMBERS: [(usize, &[u8], &str); 10] = [
    (0, b"\x04\x22\x4d\x18", "an lz4 file"),
    (0, b"\x02\x21\x4c\x18", "an lz4 file"),
    (0, b"\x5d\0\0", "an .lzma file"),
    (0, b"PAR1\x15", "a Parquet file"),
    (0, b"ARROW1\0", "an Arrow or Feather file"),
    (0, b"\x93NUMPY", "a NumPy .npy file"),
    (0, b"\x80\x04\x95", "a Python pickle"),
    (0, b"\x80\x05\x95", "a Python pickle"),
    (257, b"ustar\x0000", "a tar archive"),
    (257, b"ustar  \0", "a tar archive"),
];
/// All of them lie within this many bytes.
const MAGIC_BYTES: usize = 512;

/// [Decompresses](decompress) the input, drops a byte-order mark, and turns UTF-16 into a stream of
/// UTF-8. Any other input is returned as it is, so a mapped file stays mapped.
///
/// # Errors
/// If reading fails, or the input is in a binary format that is not read, such as an archive.
pub fn decode(input: Input<'_>) -> Result<Input<'_>, Error> {
    let (mut input, _) = decompress(input)?;
    let start = input.peek(MAGIC_BYTES)?;
    // Names are bytes, so a short archive could pass for an edge list but for its magic number.
    if start.starts_with(b"PK\x03\x04") {
        return Err(Fault::Zip.into());
    }
    for (offset, magic, name) in MAGIC_NUMBERS {
        (start.get(offset..offset + magic.len()) != Some(magic)).ok_or(Fault::Unsupported(name))?;
    }
    match Encoding::for_bom(start) {
        Some((encoding, mark_len)) if encoding == UTF_8 => input.skip(mark_len),
        Some((encoding, _)) => {
            let mut builder = DecodeReaderBytesBuilder::new();
            builder.encoding(Some(encoding));
            // The decoder can lose part of the last character if it is read in tiny pieces.
            input = input.decode_with(move |input| Ok(BufReader::new(builder.build(input))))?;
        }
        None => {}
    }
    Ok(input)
}

/// The extension of a file name for [`Hints`](crate::Hints), ignoring a compression suffix.
///
/// ```
/// assert_eq!(grundy_formats::extension("moves.csv.gz".as_ref()), Some("csv"));
/// ```
pub fn extension(path: &Path) -> Option<&str> {
    let outer = path.extension()?.to_str()?;
    if EXTENSIONS.contains(&&*outer.to_ascii_lowercase()) {
        Path::new(path.file_stem()?).extension()?.to_str()
    } else {
        Some(outer)
    }
}

/// Turns compressed input into a stream of its contents, which can be read again if the input can.
/// Any other input is returned as it is. The decoder's window counts against the current
/// [`Budget`](grundy_runtime::Budget).
///
/// [`decode`] and [`Graph::open`](crate::Graph::open) call this themselves. Call it
/// first if you need the [`Integrity`], or the bytes as they were before compression.
///
/// # Errors
/// If reading fails, at a [`Fault::Compression`], or if the contents are compressed too.
pub fn decompress(mut input: Input<'_>) -> Result<(Input<'_>, Integrity<'_>), Error> {
    let latest = SharedDecoder::default();
    let Some(compressor) = Compressor::detect(&mut input)? else {
        return Ok((input, Integrity(latest)));
    };
    let integrity = Integrity(latest.clone());
    let mut input = input.decode_with(move |input| {
        *lock(&latest.0) = Some(Decoder::new(compressor, input));
        Ok(latest.clone())
    })?;
    match Compressor::detect(&mut input)? {
        Some(_) => Err(Fault::Unsupported("a file that was compressed twice").into()),
        None => Ok((input, integrity)),
    }
}

/// Tells whether an error in a file's text comes from damage to its compressed form.
///
/// A checksum follows the text that it covers, so damage often shows as a parse error first.
#[derive(Debug)]
pub struct Integrity<'a>(SharedDecoder<'a>);

impl Integrity<'_> {
    /// Decompresses whatever has not been read. Takes O(1) if the input was not compressed.
    ///
    /// # Errors
    /// If the input is damaged, or reading fails.
    pub fn check(mut self) -> Result<(), Error> {
        io::copy(&mut self.0, &mut io::sink())?;
        Ok(())
    }
}

/// The decoder that was opened last. Without one, it reads as empty.
#[derive(Clone, Debug, Default)]
struct SharedDecoder<'a>(Arc<Mutex<Option<Decoder<'a>>>>);

impl Read for SharedDecoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = lock(&self.0).as_mut().map(|decoder| decoder.read(buffer));
        result.unwrap_or(Ok(0))
    }
}
