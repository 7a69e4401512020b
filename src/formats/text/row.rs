//! What every text format shares within a line: comments, quotes and separators.

/// The pieces of a line between blanks, commas, semicolons and bars, without their quotes.
/// For formats in which a count shows when a number has fallen apart.
pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_filler(byte))
        .filter(|word| !word.is_empty())
        .take_while(|word| !is_comment(word))
}

/// Whether the first words are these, in any letter case.
pub fn begins_with(line: &[u8], expected: &[&str]) -> bool {
    let mut words = words(line);
    expected
        .iter()
        .all(|it| words.next().is_some_and(|word| word.eq_ignore_ascii_case(it.as_bytes())))
}

/// The first word in lower case, if it is a single letter.
pub fn tag(line: &[u8]) -> Option<u8> {
    match words(line).next()? {
        [letter] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_lowercase()),
        _ => None,
    }
}

/// The lines of some text in memory, with an empty one inside each CRLF.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| b"\r\n".contains(byte))
}

/// A comment, or a row of nothing but separators and empty cells.
pub fn is_void(line: &[u8]) -> bool {
    line.iter().all(|&byte| is_filler(byte)) || is_comment(line)
}

/// A row such as `-----` or `-,-,-` under a header.
pub fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"-=_*`|+,;\" \t".contains(byte))
}

/// A line that starts with `#`, `%` or `//`, but not with a spreadsheet's mark for a failed formula.
pub fn is_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    match line {
        [b'#', text @ ..] => !is_failed_formula(text),
        [b'%', ..] | [b'/', b'/', ..] => true,
        _ => false,
    }
}

/// Whether the `text` after a `#` is `REF!`, `NAME?`, `N/A` or the like, in any language.
fn is_failed_formula(text: &[u8]) -> bool {
    const NOT_AVAILABLE: [&str; 8] = ["N/A", "N/B", "N/D", "NV", "I/T", "Н/Д", "YOK", "HIÁNYZIK"];
    let (mark, rest) = text.split_at(text.iter().take_while(|&&byte| !is_filler(byte)).count());
    let is_mark = match mark {
        [_, _, .., b'!' | b'?'] => !mark.iter().any(u8::is_ascii_lowercase),
        _ => NOT_AVAILABLE.iter().any(|known| known.as_bytes() == mark),
    };
    let goes_on_in_words = matches!(rest, [b' ', next, ..] if next.is_ascii_alphabetic());
    is_mark && !goes_on_in_words
}

fn is_filler(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b';' | b'|' | b'"' | b'\'')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Semicolon,
    /// One tab between cells, so that a cell can be empty or hold a space.
    Tab,
    Comma,
    Pipe,
    /// Any run of spaces and tabs.
    Blanks,
}

impl Separator {
    /// In the order to try them: a later one may well occur inside the cells of an earlier one.
    pub const ALL: [Self; 5] = [Self::Semicolon, Self::Tab, Self::Comma, Self::Pipe, Self::Blanks];

    pub fn matches(self, byte: u8) -> bool {
        let [one, other] = self.bytes();
        byte == one || byte == other
    }

    pub fn bytes(self) -> [u8; 2] {
        match self {
            Self::Semicolon => [b';'; 2],
            Self::Tab => [b'\t'; 2],
            Self::Comma => [b','; 2],
            Self::Pipe => [b'|'; 2],
            Self::Blanks => [b' ', b'\t'],
        }
    }

    pub fn occurs_in(self, line: &[u8]) -> bool {
        line.trim_ascii().iter().any(|&byte| self.matches(byte))
    }

    /// The separator that ends the line's first word.
    pub fn first_in(line: &[u8]) -> Self {
        let first = line.trim_ascii().iter().find(|byte| b",;| \t".contains(byte));
        match first {
            Some(b',') => Self::Comma,
            Some(b';') => Self::Semicolon,
            Some(b'|') => Self::Pipe,
            _ => Self::Blanks,
        }
    }

    /// The number of cells in a row. Between blanks, NetworkX's `{...}` is one, and a comment none.
    pub fn width(self, line: &[u8]) -> usize {
        let mut width = 0;
        for cell in self.cells(line) {
            match cell {
                b"#" | b"%" | b"//" if self == Self::Blanks && width > 1 => break,
                [b'{', ..] if self == Self::Blanks && width > 1 => return width + 1,
                _ => width += 1,
            }
        }
        width
    }

    /// The cells of a row, trimmed but still in their quotes.
    pub fn cells(self, line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
        let is_padding =
            move |byte: &&u8| byte.is_ascii_whitespace() && !(self == Self::Tab && **byte == b'\t');
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let text = rest?;
            let text = &text[text.iter().take_while(is_padding).count()..];
            let in_quotes = quoted_length(text).unwrap_or(text.len());
            let length = in_quotes
                + text[in_quotes..].iter().take_while(|&&byte| !self.matches(byte)).count();
            rest = text.get(length + 1..);
            (length > 0 || self != Self::Blanks).then(|| text[..length].trim_ascii_end())
        })
    }
}

/// How much of a cell is in double quotes, or `None` if they are left open.
pub fn quoted_length(cell: &[u8]) -> Option<usize> {
    let mut length = 0;
    // A doubled quote inside reads as one quoted piece after another.
    while cell.get(length) == Some(&b'"') {
        length += 2 + memchr::memchr(b'"', &cell[length + 1..])?;
    }
    Some(length)
}

/// A cell without the double quotes around it.
pub fn unquoted(cell: &[u8]) -> &[u8] {
    if let [b'"', inner @ .., b'"'] = cell { inner } else { cell }
}

/// What a cell says, without its quotes or a comment after it.
pub fn content(cell: &[u8]) -> &[u8] {
    let comment = (1..cell.len())
        .find(|&at| cell[at - 1] == b' ' && cell[at] != b' ' && is_comment(&cell[at..]));
    match cell[..comment.unwrap_or(cell.len())].trim_ascii_end() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        bare => bare,
    }
}
