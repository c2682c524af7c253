//! The parallel reader against a plain one, through every kind of input.

use std::io::{self, Read, Seek, Write};

use grundy_scan::chunks::{Chunk, Split};
use grundy_scan::{Batch, Error, Input, Numbers, SourceLocation, TokenError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The numbers before the first bad token, and that token's location.
type Reading = (Vec<u64>, Option<SourceLocation>);

fn read_plainly(text: &str) -> Reading {
    let mut numbers = Vec::new();
    for (line, row) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        if row.trim_start_matches([' ', '\t']).starts_with(['#', '%']) {
            continue;
        }
        let mut column = 1;
        for token in row.split([' ', '\t', ',', ';', '\u{a0}']) {
            match token.parse() {
                Ok(number) => numbers.push(number),
                Err(_) if token.is_empty() => {}
                Err(_) => return (numbers, Some(SourceLocation { line, column })),
            }
            column += token.chars().count() as u64 + 1;
        }
    }
    (numbers, None)
}

/// Reads `step` numbers at a time, so that read-ahead has to be given back again and again.
fn read_in_steps(input: Input<'_>, step: u64) -> Reading {
    let (mut reader, mut all) = (Numbers::new(input), Vec::new());
    loop {
        let before = all.len();
        let append = |(): &mut (), batch: &Batch<'_>| {
            assert_eq!(batch.start(), (all.len() - before) as u64);
            assert_eq!(batch.previous(), all[before..].last().copied());
            all.extend(batch.numbers());
            Ok(())
        };
        match reader.read_in_order(step, || (), |(), _| Ok(()), append) {
            Ok((count, _)) if count == step => {}
            Ok(_) => return (all, None),
            Err(Error::Token { location, .. }) => return (all, Some(location)),
            Err(error) => panic!("{error}"),
        }
    }
}

/// The text from memory, from a file, from a stream, and from a stream that can be opened again.
fn inputs(text: &str, chunk_size: usize) -> [Input<'_>; 4] {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file.rewind().unwrap();
    let bytes = || Input::from_bytes(text.as_bytes());
    let stream = Input::from_reader(text.as_bytes());
    [
        bytes(),
        Input::from_file(file),
        stream,
        bytes().decode_with(Ok).unwrap(),
    ]
    .map(|input| input.with_chunk_size(chunk_size))
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
}

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        150 => "[0-9]{1,9}[ \n]",
        20 => "0{0,30}[0-9]{1,19}[ \t,;\u{a0}\r\n]{1,3}",
        20 => "(\n|\r|\r\n)[ \t]{0,9}[#%][0-9 é#]{0,40}(\n|\r|\r\n)",
        1 => "-1|1e9|é|#|[0-9]{20,22}",
    ];
    prop::collection::vec(piece, 0..120).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn chunks_and_threads_change_nothing(text in text(), chunk_size in 1..200_usize, step in 1..150_u64, threads in 1..6_usize) {
        let pool = pool(threads);
        for input in inputs(&text, chunk_size) {
            let (clone, expected) = (input.try_clone(), read_plainly(&text));
            for input in [input].into_iter().chain(clone) {
                prop_assert_eq!(&pool.install(|| read_in_steps(input, step)), &expected);
            }
        }
    }

    #[test]
    fn the_rest_can_be_read_from_the_end(text in text(), chunk_size in 1..200_usize, skipped in 0..5_u64) {
        let (expected, cause) = read_plainly(&text);
        prop_assume!(cause.is_none() && !text.is_empty());
        for input in inputs(&text, chunk_size).into_iter().take(2) {
            let (mut numbers, mut read) = (Numbers::new(input), Vec::new());
            numbers.read(skipped, || (), |(), _| Ok::<_, Error>(())).unwrap();
            numbers.reversed().unwrap().read_in_order(u64::MAX, || (), |(), _| Ok(()), |(), batch| {
                read.extend(batch.numbers().iter().rev().copied());
                Ok::<_, Error>(())
            }).unwrap();
            prop_assert!(read.iter().rev().eq(expected.iter().skip(skipped as usize)));
        }
    }

    #[test]
    fn chunks_of_lines_hold_whole_lines(text in text(), chunk_size in 1..200_usize) {
        for mut input in inputs(&text, chunk_size) {
            let mut kept = Vec::new();
            let keep = |(chunk, ()): &mut (Chunk<'_>, ())| {
                kept.push(chunk.text().to_vec());
                io::Result::Ok(())
            };
            input.chunks(Split::Lines, || ()).in_order(keep).run().1.unwrap();
            prop_assert!(kept.iter().rev().skip(1).all(|text| matches!(text[..], [.., b'\n' | b'\r'])));
            prop_assert_eq!(kept.concat(), text.as_bytes());
        }
    }
}

#[test]
fn signed_numbers_reach_both_ends_and_no_further() {
    let read = |text: &str| Numbers::signed(Input::from_bytes(text.as_bytes())).read_to_end();
    let ends = read("-9223372036854775808 -0 9223372036854775807");
    assert_eq!(ends.unwrap(), [i64::MIN, 0, i64::MAX]);
    for token in [
        "9223372036854775808",
        "-9223372036854775809",
        "-",
        "1-2",
        "--3",
    ] {
        let message = format!("{:?}", read(&format!("4 {token} 5")).unwrap_err());
        assert!(message.starts_with("1:3: ") && message.ends_with(&format!("found {token:?}")));
    }
}

#[test]
fn a_failure_that_is_read_ahead_waits_for_its_turn() {
    struct FailsOnce(bool);
    impl Read for FailsOnce {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            let fails = std::mem::take(&mut self.0);
            if fails {
                Err(io::Error::other("cut"))
            } else {
                Ok(0)
            }
        }
    }
    let text = "1 ".repeat(400);
    for limit in 380..400 {
        let input = Input::from_reader(text.as_bytes().chain(FailsOnce(true)));
        let mut numbers = Numbers::new(input.with_chunk_size(4));
        let first = pool(4).install(|| numbers.read(limit, || (), |(), _| Ok::<_, Error>(())));
        assert_eq!(first.unwrap().0, limit);
        assert_eq!(numbers.read_to_end().unwrap_err().to_string(), "cut");
    }
}

#[test]
#[allow(unsafe_code)]
fn a_file_is_mapped_from_its_position_even_if_empty() {
    for (text, position, expected) in [
        ("", 0, vec![]),
        ("12 34 56", 4, vec![4, 56]),
        ("12", 2, vec![]),
    ] {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.seek(io::SeekFrom::Start(position)).unwrap();
        // SAFETY: the file has no name, so nothing else can change it.
        let input = unsafe { Input::map(file) };
        assert_eq!(read_in_steps(input, 9), (expected, None));
    }
}

#[test]
fn an_endless_token_is_refused() {
    for (byte, expected) in [
        (b'0', TokenError::TooLong),
        (b'7', TokenError::TooLarge),
        (0, TokenError::NotANumber),
    ] {
        let mut numbers = Numbers::new(Input::from_reader(b"1\n2 ".chain(io::repeat(byte))));
        let Err(Error::Token {
            location, cause, ..
        }) = numbers.read(9, || (), |(), _| Ok(()))
        else {
            panic!("an endless run of byte {byte} was accepted");
        };
        assert_eq!(
            (location, cause),
            (SourceLocation { line: 2, column: 3 }, expected)
        );
    }
}
