use crate::formats::error::quoted;
use crate::formats::text::number::whole;

#[test]
fn whole_numbers_are_exact_in_every_spelling() {
    for (text, value) in [
        ("0", 0),
        ("007", 7),
        ("+12", 12),
        ("12.", 12),
        ("12.0", 12),
        ("1.2e+01", 12),
        ("1.200000000000000000E+01", 12),
        ("120e-1", 12),
        (".12e2", 12),
        ("0.000000000000000000e+00", 0),
        ("0e999", 0),
        ("1e+05", 100_000),
        ("9.007199254740993e15", (1 << 53) + 1),
        ("18446744073709551615", u64::MAX),
    ] {
        assert_eq!(whole(text.as_bytes(), "id"), Ok(value), "{text}");
    }
}

#[test]
fn other_numbers_are_refused_with_the_reason() {
    for (text, reason) in [
        ("", "missing"),
        ("-1", "negative"),
        ("1.5", "fractional"),
        ("1e-1", "fractional"),
        ("5e-9", "fractional"),
        ("9007199254740993.5", "fractional"),
        ("18446744073709551616", "too large"),
        ("1e20", "too large"),
        ("1e2000000000", "too large"),
        ("1.23457e+06", "rounding"),
        ("1,200", "thousands separator"),
        ("1\u{a0}200", "thousands separator"),
        ("alice", "not a number"),
        ("nan", "not a number"),
        ("0x10", "not a number"),
        ("1e", "not a number"),
        (".", "not a number"),
    ] {
        let cause = whole(text.as_bytes(), "id").expect_err(text);
        assert!(cause.contains(reason), "{text}: {cause}");
    }
}

#[test]
fn quoted_text_is_escaped_and_short() {
    assert_eq!(quoted(b"a\x1b[2J\"\n"), r#""a\u{1b}[2J\"\n""#);
    assert_eq!(quoted(&[b'x'; 1000]), format!("\"{}\"...", "x".repeat(40)));
}
