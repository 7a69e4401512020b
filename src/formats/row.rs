//! What every text format shares within a line: comments, quotes and separators.

/// The pieces of a line between blanks, commas and semicolons, without their quotes.
/// For formats in which a count shows when a number has fallen apart.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_filler(byte))
        .filter(|word| !word.is_empty())
        .take_while(|word| !is_comment(word))
}

/// A line that starts with `#`, `%` or `//`, but not with a spreadsheet's mark for a failed formula.
pub(super) fn is_comment(line: &[u8]) -> bool {
    const FAILED_FORMULAS: [&[u8]; 7] =
        [b"#N/A", b"#REF!", b"#DIV/0!", b"#VALUE!", b"#NAME?", b"#NUM!", b"#NULL!"];
    let line = line.trim_ascii_start();
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    match line {
        [b'#', ..] => !FAILED_FORMULAS.iter().any(|mark| line.starts_with(mark)),
        [b'%', ..] | [b'/', b'/', ..] => true,
        _ => false,
    }
}

fn is_filler(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b';' | b'"' | b'\'')
}
