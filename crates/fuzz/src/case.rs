//! A text and the chunks to cut it into.

use std::fmt::Debug;

use grundy_formats::Error;
use grundy_scan::Input;

use crate::Refusal;

/// Encloses the part of a text that is repeated.
const REPEAT_MARK: u8 = b'~';

/// Room for two of the scanner's strips, and for more than the longest token or name.
const MAX_REPEATED_BYTES: usize = 17_000;

/// A chunk size that holds any text.
const ONE_CHUNK: usize = 1 << 20;

/// Each chunk may cost a switch of threads.
const MAX_CHUNKS: usize = 32;

/// A fuzzer's input: a byte of switches, a chunk size, a number of repeats, and then the text.
pub struct Case {
    pub text: Vec<u8>,
    switches: u8,
    chunk_size: usize,
}

impl Case {
    /// A case whose text is not compressed, since decompression has no simpler twin.
    pub fn new(data: &[u8]) -> Option<Self> {
        let (&[switches, chunk_size, repeats], text) = data.split_first_chunk()?;
        let text = expand(text, usize::from(repeats).pow(2));
        let size = grundy_formats::decompress(Input::from_bytes(&text))
            .ok()?
            .0
            .size();
        size.map(|_| Self {
            switches,
            chunk_size: usize::from(chunk_size) + text.len() / MAX_CHUNKS,
            text,
        })
    }

    /// A case for readers that take decoded text, which opens with no byte-order mark.
    pub fn decoded(data: &[u8]) -> Option<Self> {
        let marks = ["\u{feff}".as_bytes(), b"\xff\xfe", b"\xfe\xff"];
        Self::new(data).filter(|case| !marks.iter().any(|mark| case.text.starts_with(mark)))
    }

    /// One of eight choices whose meaning is up to the target.
    pub fn switch(&self, bit: u8) -> bool {
        self.switches >> bit & 1 == 1
    }

    /// The text in memory, in small chunks.
    pub fn chunked(&self) -> Input<'_> {
        Input::from_bytes(&self.text).with_chunk_size(self.chunk_size)
    }

    /// Reads the text as one chunk, and then in small ones from memory and from a stream. Returns
    /// the one result that all must give. `read` sets the chunk size, after any decoding.
    pub fn read_every_way<T: PartialEq + Debug>(
        &self,
        read: impl Fn(Input<'_>, usize) -> Result<T, Error>,
    ) -> Result<T, Refusal> {
        let read = |input, chunk_size| read(input, chunk_size).map_err(Refusal::from);
        let text = &self.text[..];
        let whole = read(Input::from_bytes(text), ONE_CHUNK);
        let chunked = read(Input::from_bytes(text), self.chunk_size);
        assert_eq!(chunked, whole, "in chunks");
        let streamed = read(Input::from_reader(text), self.chunk_size);
        assert_eq!(streamed, whole, "from a stream");
        whole
    }

    /// Like [`read_every_way`](Self::read_every_way), and also by the scalar row grammar: the vector
    /// path gives up on a strip that ends in the line `#`, but not on `# `, which means the same.
    pub fn read_table<T: PartialEq + Debug>(
        &self,
        read: impl Fn(Input<'_>) -> Result<T, Error>,
    ) -> Result<T, Refusal> {
        let [vector, scalar] = [&b"\n# \n"[..], b"\n#\n"].map(|last| {
            read(Input::from_bytes(&[&self.text, last].concat())).map_err(|error| error.location())
        });
        assert_eq!(vector, scalar, "by the scalar grammar");
        self.read_every_way(|input, size| read(input.with_chunk_size(size)))
    }
}

/// Turns `head~body~tail` into a text with many bodies, so that short inputs reach the limits.
fn expand(text: &[u8], repeats: usize) -> Vec<u8> {
    match Vec::from_iter(text.splitn(3, |&byte| byte == REPEAT_MARK))[..] {
        [head, body @ [_, ..], tail] => {
            let repeats = repeats.min(MAX_REPEATED_BYTES / body.len());
            [head, &body.repeat(repeats), tail].concat()
        }
        _ => text.to_vec(),
    }
}
