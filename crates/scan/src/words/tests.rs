use grundy_runtime::cpu::for_each_simd_level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn good_text() -> impl Strategy<Value = String> {
    let number =
        (any::<u64>(), 0..64_u32, 0..24_usize).prop_map(|(bits, shift, width)| match shift % 8 {
            0 => format!("{:0width$}", bits >> shift),
            1 => (u64::MAX - bits % 3).to_string(),
            2 | 3 => (bits % 10).to_string(),
            _ => (bits >> shift).to_string(),
        });
    let gap = prop_oneof![8 => "[ \n]", 2 => "[ \t\r\n,;\u{a0}]{1,3}", 1 => "[\r\n][ \t]{0,2}[#%][a0-9 #é]{0,150}[\r\n]"];
    let words = prop::collection::vec((gap, number), 1..80);
    (words, "( |\n|\n#[0-9]{0,70})?").prop_map(|(words, tail)| {
        words
            .into_iter()
            .flat_map(<[String; 2]>::from)
            .chain([tail])
            .collect()
    })
}

fn any_line() -> impl Strategy<Value = LineState> {
    prop::sample::select(&[LineState::Blank, LineState::Data, LineState::Comment])
}

type Vector = fn(&[u8], LineState, &mut Vec<u64>) -> Option<Parsed>;
type Scalar = fn(&[u8]) -> Result<u64, TokenError>;

const UNSIGNED: (Vector, Scalar) = (parse_vector, scalar::parse_token);
const SIGNED: (Vector, Scalar) = (signed::parse_vector, signed::parse_token);

/// Returns whether the vector path took the text, having checked it against the scalar one.
fn matches_scalar_parser((vector, scalar): (Vector, Scalar), text: &[u8], line: LineState) -> bool {
    let (mut fast, mut slow) = (Vec::new(), Vec::new());
    let expected = parse_scalar(text, line, &mut slow, scalar);
    vector(text, line, &mut fast).is_some_and(|parsed| {
        assert_eq!((&parsed, &fast[..parsed.count]), (&expected, &slow[..]));
        true
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn good_text_stays_on_the_vector_path(text in good_text(), line in any_line()) {
        for_each_simd_level(|| assert!(matches_scalar_parser(UNSIGNED, text.as_bytes(), line)));
    }

    #[test]
    fn damage_is_never_misread(text in good_text(), index: prop::sample::Index, byte: u8, line in any_line()) {
        let mut text = text.into_bytes();
        *index.get_mut(&mut text) = byte;
        for_each_simd_level(|| _ = matches_scalar_parser(UNSIGNED, &text, line));
    }

    #[test]
    fn signs_are_kept_and_never_inferred(
        text in "(-?[0-9]{1,18}( |\n|\n# -1\n)){1,60}",
        index: prop::sample::Index,
        byte in prop::sample::select(b"- 9#"),
    ) {
        let mut damaged = text.clone().into_bytes();
        *index.get_mut(&mut damaged) = byte;
        for_each_simd_level(|| {
            assert!(matches_scalar_parser(SIGNED, text.as_bytes(), LineState::Blank));
            matches_scalar_parser(SIGNED, &damaged, LineState::Blank);
        });
    }
}

#[test]
fn overflow_is_noticed_at_every_alignment() {
    for token in [
        "18446744073709551616",
        "18450000000000000000",
        "36893488147419103232",
        "1000000000000000000000000",
    ] {
        for text in (0..130).map(|padding| " ".repeat(padding) + token) {
            for_each_simd_level(|| {
                assert!(
                    !matches_scalar_parser(UNSIGNED, text.as_bytes(), LineState::Blank),
                    "{text:?}"
                )
            });
        }
    }
}
