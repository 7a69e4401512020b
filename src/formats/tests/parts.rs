use std::path::Path;

use super::assert_fault;
use crate::formats::error::Fault;
use crate::formats::parts;
use crate::formats::text::input;

fn owners(bytes: &[u8], vertices: u64) -> Result<Vec<i32>, Fault> {
    let mut owners = Vec::new();
    parts::parse(input::decode(bytes, None).unwrap(), 3, vertices, |owner| owners.push(owner))
        .map(|()| owners)
}

#[test]
fn every_spelling_gives_the_same_owners() {
    for text in [
        "0\n2\n1\n",
        "0 2\t1",
        "0\r\n2\r\n\r\n1\r\n",
        "0\r2\r1\r",
        "\u{feff}0,2;1\n,,\n",
        "# METIS, 3 parts\nPartition of run 7\npart\n\"0\"\n\"2\" # hub\n'1'\n",
        "0.000000000000000000e+00\n2.0\n1e0\n",
    ] {
        assert_eq!(owners(text.as_bytes(), 3), Ok(vec![0, 2, 1]), "{text:?}");
    }
    assert_eq!(owners(b"\xff\xfe0\0\n\x002\0 \x001\0", 3), Ok(vec![0, 2, 1]));
}

#[test]
fn one_line_may_hold_every_owner() {
    assert_eq!(owners(&b"2 ".repeat(600_000), 600_000), Ok(vec![2; 600_000]));
}

#[test]
fn faults_give_line_and_cause() {
    for (text, line, cause) in [
        ("", None, "empty"),
        ("0\n1\n", Some(2), "ends after 2, but the graph has 3"),
        ("0\n1\n2\n0\n", Some(4), "too many owners"),
        ("0\nx\n1\n2\n", Some(2), "\"x\" is not a number"),
        ("x\n0\n1\n", Some(1), "\"x\" is not a rank"),
        ("-1\n0\n1\n2\n", Some(1), "negative"),
        ("0\n1.5\n1\n", Some(2), "fractional"),
        ("0\n#N/A\n1\n2\n", Some(2), "not a number"),
        ("0\n1\n3\n", Some(3), "rank 3 is out of range"),
        ("0\n4294967296\n1\n", Some(2), "out of range"),
        ("0\n1\0\n1\n", Some(2), "NUL"),
    ] {
        assert_fault(owners(text.as_bytes(), 3), line, cause);
    }
}

#[test]
fn the_message_names_the_file() {
    let error = parts::stream(Path::new("no\nsuch.parts"), 1, 0, drop).unwrap_err();
    assert!(error.to_string().starts_with("no\\nsuch.parts: cannot open"), "{error}");
}
