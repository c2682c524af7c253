//! Compressed files read as what they hold, or are refused as damaged.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use grundy_formats::error::CompressionError::{Damaged, WindowTooLarge};
use grundy_formats::error::Compressor::{self, Bzip2, Gzip, Xz, Zstd};
use grundy_formats::{EdgeSource, Error, Fault, Graph, Hints, Input, extension, load};
use grundy_runtime::{Budget, TrackingAllocator, budget};
use grundy_values::{Method, solve};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator::SYSTEM;

const COMPRESSORS: [Compressor; 4] = [Gzip, Zstd, Xz, Bzip2];
const CONTEST: &str = "3 3\n1 0 2\n2 1\n3 1\n3 2\n";

fn compress(compressor: Compressor, bytes: &[u8]) -> Vec<u8> {
    fn fill<W: Write>(mut encoder: W, bytes: &[u8]) -> W {
        encoder.write_all(bytes).unwrap();
        encoder
    }
    match compressor {
        Gzip => fill(
            flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()),
            bytes,
        )
        .finish(),
        Zstd => {
            let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
            encoder.include_checksum(true).unwrap();
            fill(encoder, bytes).finish()
        }
        Xz => fill(
            lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap(),
            bytes,
        )
        .finish(),
        _ => fill(
            bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast()),
            bytes,
        )
        .finish(),
    }
    .unwrap()
}

/// A file of each format, and of each encoding.
fn samples() -> [Vec<u8>; 7] {
    [
        CONTEST.into(),
        format!("\u{feff}{CONTEST}").into(),
        format!("\u{feff}{CONTEST}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        "source,target\nstart,middle\nmiddle,end\n".into(),
        "10 5\n20 10\n30 5\n".into(),
        "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n2 1\n3 2\n".into(),
        include_bytes!("version-1.grundy").into(),
    ]
}

/// All that a file holds, as text. It must be the same from memory and from a stream.
fn read(bytes: &[u8], hints: &Hints) -> Result<String, Error> {
    let [stored, streamed] = [Input::from_bytes(bytes), Input::from_reader(bytes)].map(|input| {
        let mut loaded = load(input.with_chunk_size(7), hints)?;
        loaded.csr.sort_rows();
        Ok::<_, Error>(format!("{loaded:?}"))
    });
    assert_eq!(format!("{stored:?}"), format!("{streamed:?}"));
    stored
}

#[track_caller]
fn assert_damaged(result: Result<String, Error>, expected: Compressor) {
    let cause = result.as_ref().map_err(Error::fault);
    assert!(
        matches!(cause, Err(&Fault::Compression(Damaged(compressor, _))) if compressor == expected),
        "{expected}: {result:?}"
    );
}

#[test]
fn every_format_is_read_whole_or_in_joined_streams() {
    let hints = Hints::default();
    for (compressor, plain) in COMPRESSORS
        .iter()
        .flat_map(|&one| samples().map(|plain| (one, plain)))
    {
        let (first, second) = plain.split_at(plain.len() / 2);
        let joined = [&[], first, &[], second, &[]].map(|part| compress(compressor, part));
        for bytes in [compress(compressor, &plain), joined.concat()] {
            assert_eq!(read(&bytes, &hints).unwrap(), read(&plain, &hints).unwrap());
        }
    }
}

#[test]
fn skippable_frames_and_padding_are_skipped() {
    let (hints, skippable) = (Hints::default(), b"\x5e\x2a\x4d\x18\x03\0\0\0abc");
    let [gzip, zstd, xz, bzip2] =
        COMPRESSORS.map(|compressor| compress(compressor, CONTEST.as_bytes()));
    for bytes in [
        [skippable, &zstd[..], skippable].concat(),
        [xz, vec![0; 8], compress(Xz, b""), vec![0; 4]].concat(),
        [gzip, vec![0; 100_000]].concat(),
        [bzip2, vec![0]].concat(),
    ] {
        assert_eq!(
            read(&bytes, &hints).unwrap(),
            read(CONTEST.as_bytes(), &hints).unwrap()
        );
    }
}

#[test]
fn no_truncation_bit_flip_or_trailing_data_gives_another_graph() {
    // Without all of its magic number a file is not known to be compressed.
    const MAGIC_BYTES: usize = 10;
    let hints = Hints::default();
    for (compressor, plain) in COMPRESSORS
        .iter()
        .flat_map(|&one| samples().map(|plain| (one, plain)))
    {
        let (bytes, expected) = (compress(compressor, &plain), read(&plain, &hints).unwrap());
        for index in MAGIC_BYTES..bytes.len() {
            assert_damaged(read(&bytes[..index], &hints), compressor);
            let mut flipped = bytes.clone();
            flipped[index] ^= 1 << (index % 8);
            match read(&flipped, &hints) {
                Ok(graph) => assert_eq!(graph, expected),
                refused => assert_damaged(refused, compressor),
            }
        }
        for tail in [
            &b"\n"[..],
            b"\0x",
            b"4 3\n",
            &[b'x'; 100],
            &bytes[..2],
            &bytes[..MAGIC_BYTES],
        ] {
            assert_damaged(read(&[&bytes, tail].concat(), &hints), compressor);
        }
    }
}

#[test]
fn zeros_that_may_replace_a_lost_stream_are_refused() {
    let [gzip, zstd] = [Gzip, Zstd].map(|compressor| compress(compressor, b"a b\n"));
    let hints = Hints::default();
    assert_damaged(read(&[&gzip[..], &[0; 4], &gzip].concat(), &hints), Gzip);
    assert_damaged(read(&[zstd, vec![0; 4]].concat(), &hints), Zstd);
}

fn compress_with_window(compressor: Compressor, window_log: u32, text: &str) -> Vec<u8> {
    if compressor == Zstd {
        let mut bytes = compress(Zstd, text.as_bytes());
        // The window descriptor, which no checksum covers.
        bytes[5] = (window_log as u8 - 10) << 3;
        return bytes;
    }
    let mut options = lzma_rust2::XzOptions::with_preset(0);
    options.lzma_options.dict_size = 1 << window_log;
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_window_beyond_the_budget_is_refused_with_its_size_in_any_stream() {
    let hints = Hints::default();
    for compressor in [Zstd, Xz] {
        let large = compress_with_window(compressor, 24, CONTEST);
        for bytes in [[compress(compressor, b""), large.clone()].concat(), large] {
            let read_within = |limit| Budget::new(limit).run(|| read(&bytes, &hints)).unwrap();
            let error = read_within(16_000_000).unwrap_err();
            let cause = error.fault();
            assert!(
                matches!(cause, Fault::Compression(WindowTooLarge(..))),
                "{error}"
            );
            assert!(error.to_string().contains("a window of 17 MB"), "{error}");
            read_within(25_000_000).unwrap();
        }
    }
}

#[test]
fn a_zstd_window_of_any_size_is_charged_while_it_is_in_use() {
    let bytes = compress_with_window(Zstd, 30, &"1 2\n".repeat(1000));
    let measure = || {
        let opened = grundy_formats::decompress(Input::from_bytes(&bytes)).unwrap();
        let while_open = budget::get_used_bytes().unwrap();
        drop(opened);
        [while_open, budget::get_used_bytes().unwrap()].map(|bytes| bytes >> 30)
    };
    assert_eq!(Budget::unlimited().run(measure).unwrap(), [1, 0]);
}

/// A chain of `nodes`, whose edges come in the order of these sources.
fn chain(nodes: u32, sources: impl Iterator<Item = u32>) -> String {
    let edges: String = sources
        .map(|source| format!("{source} {}\n", source - 1))
        .collect();
    format!(
        "{nodes} {}\n{}\n{edges}",
        nodes - 1,
        vec!["1"; nodes as usize].join(" ")
    )
}

#[test]
fn a_parse_error_is_reported_only_if_the_stream_is_intact() {
    let text = chain(400_000, 2..=400_000).replacen("\n2 1\n", "\n2 x\n", 1);
    let mut bytes = compress(Gzip, text.as_bytes());
    let error = load(Input::from_bytes(&bytes), &Hints::default()).unwrap_err();
    assert!(error.to_string().starts_with("3:3: "), "{error}");
    *bytes.iter_mut().nth_back(6).unwrap() ^= 1;
    assert_damaged(
        load(Input::from_bytes(&bytes), &Hints::default()).map(|_| String::new()),
        Gzip,
    );
}

#[test]
fn the_text_inside_is_what_is_strict() {
    let hints = Hints {
        strict: true,
        ..Hints::default()
    };
    for compressor in COMPRESSORS {
        for text in [
            CONTEST.into(),
            CONTEST.replace('\n', "\r\n"),
            format!("\u{feff}{CONTEST}"),
        ] {
            let results = [compress(compressor, text.as_bytes()), text.into()]
                .map(|bytes| read(&bytes, &hints));
            let [inside, plain] = results.map(|result| result.map_err(|error| error.to_string()));
            assert_eq!(inside, plain);
        }
    }
}

#[test]
fn a_file_is_decompressed_once_and_can_be_replayed() {
    let nodes = 400_000;
    let scattered = (0..nodes - 1).map(|index| index * 1009 % (nodes - 1) + 2);
    for text in [chain(nodes, 2..=nodes), chain(nodes, scattered)] {
        let (bytes, progress) = (compress(Zstd, text.as_bytes()), Arc::new(AtomicU64::new(0)));
        let input = Input::from_bytes(&bytes).with_progress(Arc::clone(&progress));
        let graph: Graph = Graph::open(input, &Hints::default()).unwrap();
        assert!(graph.edges.can_replay());
        let solution = solve(graph.edges, Method::Auto).unwrap();
        let (read, len) = (progress.load(Ordering::Relaxed) as usize, bytes.len());
        assert!((len..len * 3 / 2).contains(&read), "{read} of {len}");
        let (values, rows) = solution.into_rows().unwrap();
        assert_eq!(
            (values.get(nodes - 1).0, rows.edge_count()),
            (1, u64::from(nodes - 1))
        );
    }
}

#[test]
fn archives_and_double_compression_are_named() {
    let tar = [
        &b"moves.csv"[..],
        &[0; 248],
        b"ustar  \0",
        &[0; 247],
        b"a,b\n",
    ]
    .concat();
    let twice = compress(Xz, CONTEST.as_bytes());
    for (inside, name) in [
        (&tar[..], "tar archive"),
        (&twice, "compressed twice"),
        (b"PK\x03\x04", "zip"),
        (b"", "empty"),
    ] {
        let error = read(&compress(Gzip, inside), &Hints::default()).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_name_may_start_like_bzip2() {
    assert!(
        read(b"BZh91 end\n", &Hints::default())
            .unwrap()
            .contains("Names")
    );
}

#[test]
fn the_extension_ignores_a_compression_suffix() {
    let names = [
        "a.csv",
        "a.b/c.TSV.GZ",
        "a.adjlist.zst",
        "a.gz",
        "a.csv/.xz",
        "a",
    ];
    let found = names.map(|name| extension(name.as_ref()));
    assert_eq!(
        found,
        [Some("csv"), Some("TSV"), Some("adjlist"), None, None, None]
    );
}
