//! One decoder for concatenated streams of any supported compressor.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::{fmt, mem};

use grundy_runtime::budget::{self, ExternalMemory};
use grundy_scan::Input;
use zstd::zstd_safe::{FrameHeaderStatus, get_frame_header};

use crate::error::{CompressionError, Compressor};

/// The compressed bytes to read at once.
const BUFFER_BYTES: usize = 64 << 10;
/// The longest header that declares a window: xz's stream header and first block header.
const HEADER_BYTES: usize = 12 + 1024;
/// The logarithm of the largest window that zstd supports.
const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

impl Compressor {
    pub(super) fn detect(input: &mut Input<'_>) -> io::Result<Option<Self>> {
        const MAGIC_BYTES: usize = 10;
        Ok(match input.peek(MAGIC_BYTES)? {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // A node's name may start with `BZh9`, so a block or the end of the stream must follow.
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..]
                if b"1AY&SY".starts_with(&rest[..rest.len().min(6)])
                    || rest.starts_with(b"\x17rE8P\x90") =>
            {
                Some(Self::Bzip2)
            }
            _ => None,
        })
    }

    /// The window that a stream's `header` declares, or 0 if it is invalid or the window is fixed.
    fn parse_window_bytes(self, header: &[u8]) -> u64 {
        match (self, get_frame_header(header)) {
            (Self::Zstd, Ok(FrameHeaderStatus::Complete(frame))) => {
                frame.windowSize.min(frame.frameContentSize)
            }
            (Self::Xz, _) => {
                // With a limit of 0, decoding stops at the first block header.
                let mut probe = lzma_rust2::XzStream::new_mem_limit(false, 0);
                _ = probe.process(header, &mut [], lzma_rust2::Action::Run);
                u64::from(probe.memory_usage().unwrap_or(0)) << 10
            }
            _ => 0,
        }
    }
}

/// Decodes each stream of a file in turn. Its own I/O errors wrap a [`CompressionError`].
pub(super) struct Decoder<'a> {
    compressor: Compressor,
    state: State<'a>,
}

type Source<'a> = BufReader<Input<'a>>;

enum State<'a> {
    BetweenStreams(Source<'a>),
    Gzip(Box<flate2::bufread::GzDecoder<Source<'a>>>),
    /// With the charge for its window, which C code allocates.
    Zstd(zstd::Decoder<'static, Source<'a>>, ExternalMemory),
    Xz(Box<lzma_rust2::XzReader<Source<'a>>>),
    Bzip2(bzip2::bufread::BzDecoder<Source<'a>>),
    /// Kept because a decoder that is read again after an error may report a clean end.
    Failed(CompressionError),
    Finished,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(compressor: Compressor, input: Input<'a>) -> Self {
        let state = State::BetweenStreams(BufReader::with_capacity(BUFFER_BYTES, input));
        Self { compressor, state }
    }

    fn decode(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            budget::checkpoint();
            let len = match &mut self.state {
                State::BetweenStreams(_) => 0,
                State::Gzip(stream) => stream.read(buffer)?,
                State::Zstd(stream, _) => stream.read(buffer)?,
                State::Xz(stream) => stream.read(buffer)?,
                State::Bzip2(stream) => stream.read(buffer)?,
                State::Failed(error) => return Err(io::Error::other(error.clone())),
                State::Finished => return Ok(0),
            };
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let source = match mem::replace(&mut self.state, State::Finished) {
                State::BetweenStreams(source) => source,
                State::Gzip(stream) => stream.into_inner(),
                State::Zstd(stream, _window) => stream.into_inner(),
                State::Xz(stream) => stream.into_inner(),
                State::Bzip2(stream) => stream.into_inner(),
                State::Failed(_) | State::Finished => unreachable!("these have returned"),
            };
            self.state = open_next_stream(self.compressor, source)?;
        }
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let error = match self.decode(buffer) {
            Err(error) if error.raw_os_error().is_none() => error,
            result => return result,
        };
        let error = error.downcast().unwrap_or_else(|error| {
            let cause = match error.kind() {
                ErrorKind::UnexpectedEof => "it ends too soon".to_owned(),
                _ => error.to_string(),
            };
            CompressionError::Damaged(self.compressor, cause)
        });
        self.state = State::Failed(error.clone());
        Err(io::Error::other(error))
    }
}

impl fmt::Debug for Decoder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} decoder", self.compressor)
    }
}

fn open_next_stream(compressor: Compressor, mut source: Source<'_>) -> io::Result<State<'_>> {
    // As with the compressors' own programs, zeros may end any file but zstd's, and only xz allows
    // them between streams.
    let has_padding = compressor != Compressor::Zstd && skip_zeros(&mut source)?;
    let mut header = Vec::from_iter(source.fill_buf()?.iter().copied().take(HEADER_BYTES));
    if header.is_empty() {
        return Ok(State::Finished);
    }
    if has_padding && compressor != Compressor::Xz {
        return Err(io::Error::other("data follows zero padding"));
    }
    let missing_count = HEADER_BYTES - header.len();
    let unbuffered = source.get_mut().peek(missing_count)?;
    header.extend(unbuffered.iter().take(missing_count));

    let window_bytes = compressor.parse_window_bytes(&header);
    if window_bytes > budget::get_limit().min(1 << MAX_WINDOW_LOG) {
        let error = CompressionError::WindowTooLarge(compressor, window_bytes);
        return Err(io::Error::other(error));
    }
    Ok(match compressor {
        Compressor::Gzip => State::Gzip(Box::new(flate2::bufread::GzDecoder::new(source))),
        Compressor::Zstd => {
            let mut stream = zstd::Decoder::with_buffer(source)?.single_frame();
            stream.window_log_max(MAX_WINDOW_LOG)?;
            State::Zstd(stream, ExternalMemory::new(window_bytes))
        }
        Compressor::Xz => State::Xz(Box::new(lzma_rust2::XzReader::new(source, false))),
        Compressor::Bzip2 => State::Bzip2(bzip2::bufread::BzDecoder::new(source)),
    })
}

/// Returns whether there were any.
fn skip_zeros(source: &mut impl BufRead) -> io::Result<bool> {
    let mut has_zeros = false;
    while let count @ 1.. = (source.fill_buf()?.iter().take_while(|&&byte| byte == 0)).count() {
        budget::checkpoint();
        source.consume(count);
        has_zeros = true;
    }
    Ok(has_zeros)
}
