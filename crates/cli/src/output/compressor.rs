//! Compression of the output.

use std::io::{self, Write};

use anyhow::{Result, bail};
use flate2::write::GzEncoder;

use crate::usage::UsageError;

/// A window of 256 KiB keeps the encoder's memory, which the allocator cannot count, near 1 MB.
const ZSTD_WINDOW_LOG: u32 = 18;
/// The input of one step, which bounds the size of the encoder's buffer.
const STEP_BYTES: usize = 128 << 10;

/// Each encoder writes to a buffer, so dropping it never completes a stream whose run has failed.
pub(super) enum Compressor {
    Gzip(GzEncoder<Vec<u8>>),
    Zstd(zstd::Encoder<'static, Vec<u8>>),
}

impl Compressor {
    /// The compressor for a lowercase file `extension`, if it names one.
    pub(super) fn for_extension(extension: &str) -> Result<Option<Self>> {
        Ok(Some(match extension {
            "gz" | "gzip" => Self::Gzip(GzEncoder::new(Vec::new(), flate2::Compression::new(3))),
            "zst" | "zstd" => {
                let mut encoder = zstd::Encoder::new(Vec::new(), zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.window_log(ZSTD_WINDOW_LOG)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
            "7z" | "bgz" | "br" | "bz" | "bz2" | "bzip2" | "lz" | "lz4" | "lzma" | "lzo"
            | "npz" | "rar" | "snappy" | "sz" | "tgz" | "xz" | "z" | "zip" => bail!(UsageError(
                "-o compresses only to .gz and .zst; pipe the output to any other compressor"
            )),
            _ => return Ok(None),
        }))
    }

    /// Compresses a prefix of `bytes` to `sink`, and returns its length.
    pub(super) fn compress(&mut self, bytes: &[u8], sink: &mut dyn Write) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(STEP_BYTES)];
        let (len, buffer) = match self {
            Self::Gzip(encoder) => (encoder.write(bytes)?, encoder.get_mut()),
            Self::Zstd(encoder) => (encoder.write(bytes)?, encoder.get_mut()),
        };
        sink.write_all(buffer)?;
        buffer.clear();
        Ok(len)
    }

    /// Returns the end of the stream.
    pub(super) fn finish(self) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}
