//! How the cells of a line are written.

use std::path::Path;

use crate::error::Result;
use crate::memory;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// A space between the cells, as Graphalytics has it.
    Spaced,
    Csv,
}

impl Style {
    pub fn of(path: &Path) -> Self {
        let is_csv = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        if is_csv { Self::Csv } else { Self::Spaced }
    }

    pub fn separator(self) -> u8 {
        if self == Self::Csv { b',' } else { b' ' }
    }

    pub fn header_row(self, has_names: bool) -> &'static [u8] {
        match (self, has_names) {
            (Self::Spaced, _) => b"",
            (Self::Csv, false) => b"id,value\n",
            (Self::Csv, true) => b"name,value\n",
        }
    }

    /// In double quotes where it would otherwise not read back as one cell.
    pub fn append_name(self, name: &[u8], text: &mut Vec<u8>) -> Result<()> {
        memory::reserve(text, 2 * name.len() + "\"'\"".len())?;
        let is_guarded = self == Self::Csv && could_be_a_formula(name);
        let breaks_cell = |byte: &u8| match self {
            Self::Spaced => *byte == b' ',
            // Spreadsheets in some countries part cells at semicolons.
            Self::Csv => matches!(byte, b',' | b';'),
        };
        let is_quoted =
            name.iter().any(|it| it.is_ascii_control() || *it == b'"' || breaks_cell(it))
                || name.trim_ascii().len() < name.len();
        text.extend(is_quoted.then_some(b'"'));
        text.extend(is_guarded.then_some(b'\''));
        for piece in name.split_inclusive(|&byte| byte == b'"') {
            text.extend_from_slice(piece);
            text.extend(piece.last().filter(|&&byte| byte == b'"'));
        }
        text.extend(is_quoted.then_some(b'"'));
        Ok(())
    }
}

/// Such a name gets an apostrophe before it. So does one that already has some there, to keep the two apart.
fn could_be_a_formula(name: &[u8]) -> bool {
    match &name[name.iter().take_while(|byte| b"' ".contains(byte)).count()..] {
        [b'-', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => false,
        rest => matches!(rest, [b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\n', ..]),
    }
}
