use grundy_heap::Rule;

use crate::{create_game, get_values};

#[test]
fn spellings_of_one_rule_agree() {
    for (rule, spellings) in [
        ("0.77", &[".77", "·77", " 0.7700\n"][..]),
        ("4.0", &["4.", "4·0"]),
        ("0.0", &[".000"]),
        ("grundy", &["Grundy"]),
        ("0.3303", &["subtract:4, 1..2", "subtract:1,2,2,1..1,4"]),
    ] {
        let expected = get_values(&mut create_game(rule), 200);
        for spelling in spellings {
            assert_eq!(
                get_values(&mut create_game(spelling), 200),
                expected,
                "{spelling}"
            );
        }
    }
}

#[test]
fn errors_name_the_cause_and_the_accepted_forms() {
    for (text, cause) in [
        ("", "unknown rule"),
        ("7", "unknown rule"),
        ("0,77", "unknown rule"),
        ("0.", "no digit"),
        ("0.8", "'8' is not an octal digit"),
        ("0.7.7", "'.' is not an octal digit"),
        ("1.7", "only 0 or 4"),
        ("subtract:", "\"\" is not an amount"),
        ("subtract:0", "\"0\" is not an amount"),
        ("subtract:1,-2", "\"-2\" is not an amount"),
        ("subtract:1..", "\"\" is not an amount"),
        ("subtract:18446744073709551616", "is not an amount"),
        ("subtract:5..3", "the range 5..3 is empty"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
        assert!(message.contains("subtract:1..10,15"), "{message}");
    }
}
