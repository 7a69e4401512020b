//! Decides how to read a graph file, from a setting, its name and its first block.

use std::io::{Read, Seek};
use std::path::Path;

use super::error::{Cause, Fault, quoted};
use super::layout::Layout;
use super::{dimacs, input, matrix_market, row};

const BLOCK: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    EdgeList,
    MatrixMarket,
    Metis,
    Dimacs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Text {
    pub(crate) syntax: Syntax,
    pub(crate) compressed: bool,
    /// Where the text begins, if its bytes are the file's own so that it can be read in shares.
    pub(crate) plain_from: Option<u64>,
}

/// Each format's name for `GRAPHCOMM_FORMAT`, and its extensions, which serve as names too.
const SYNTAXES: [(Syntax, &str, &[&str]); 4] = [
    (
        Syntax::EdgeList,
        "edgelist",
        &["txt", "csv", "tsv", "el", "wel", "edges", "edgelist", "snap", "konect"],
    ),
    (Syntax::MatrixMarket, "mtx", &["mtx", "mm"]),
    (Syntax::Metis, "metis", &["metis"]),
    (Syntax::Dimacs, "dimacs", &["gr", "dimacs"]),
];
/// As binary edges these would make a graph of noise.
const ARCHIVES: [&str; 8] = ["bz2", "xz", "zst", "zip", "7z", "tar", "tgz", "xlsx"];

/// The text format of `file`, or `None` if it is binary. `setting` is `GRAPHCOMM_FORMAT`, or empty.
pub(crate) fn choose(
    path: &Path,
    file: &mut (impl Read + Seek),
    setting: &[u8],
) -> Result<Option<Text>, Fault> {
    let forced = match &setting.to_ascii_lowercase()[..] {
        b"" | b"auto" => None,
        b"binary" | b"bin" => return Ok(None),
        name => Some(syntax_of(name).ok_or_else(|| Fault::of_file(unknown_setting(setting)))?),
    };
    let compressed = input::is_compressed(path);
    let plain_from = input::plain_from(&first_block(file.by_ref())?, compressed);
    file.rewind()?;
    let block = first_block(input::decode(file.by_ref(), compressed))?;
    file.rewind()?;
    let is_text = is_plain_text(&block, plain_from.is_none() && !compressed);
    let syntax = match forced {
        Some(syntax) => Some(syntax),
        None => by_name_and_block(&extension(path, compressed), &block, is_text, compressed)
            .map_err(Fault::of_file)?,
    };
    Ok(syntax.map(|syntax| Text { syntax, compressed, plain_from }))
}

fn by_name_and_block(
    extension: &str,
    block: &[u8],
    is_text: bool,
    compressed: bool,
) -> Result<Option<Syntax>, Cause> {
    match (syntax_of(extension.as_bytes()), declared_syntax(block)) {
        (Some(Syntax::EdgeList), Some(declared)) => Err(format!(
            "the name says edge list, but the text has the header of another format: rename it, or set GRAPHCOMM_FORMAT={}",
            name_of(declared)
        )),
        (Some(syntax), _) => Ok(Some(syntax)),
        (None, _) if !is_text && (compressed || ARCHIVES.contains(&extension)) => {
            Err("only text can be compressed, and only with gzip: unpack the file first".into())
        }
        (None, _) if !is_text => Ok(None),
        (None, Some(declared)) => Ok(Some(declared)),
        (None, None) if extension == "graph" => Ok(Some(Syntax::Metis)),
        (None, None) => Ok(Some(Syntax::EdgeList)),
    }
}

fn first_block(bytes: impl Read) -> Result<Vec<u8>, Fault> {
    let mut block = Vec::new();
    bytes.take(BLOCK).read_to_end(&mut block)?;
    Ok(block)
}

/// In lower case, and from before `.gz`.
fn extension(path: &Path, compressed: bool) -> String {
    let name = if compressed { path.with_extension("") } else { path.to_owned() };
    name.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Binary ids below 2^29 always hold a control byte, and larger ones are rarely UTF-8. Read as
/// UTF-16, they are rarely ASCII.
fn is_plain_text(block: &[u8], was_utf16: bool) -> bool {
    let is_odd =
        |letter: char| letter == char::REPLACEMENT_CHARACTER || was_utf16 && !letter.is_ascii();
    let odd = String::from_utf8_lossy(block).matches(is_odd).count();
    let has_an_edge = || lines(block).any(|line| Layout::guess(line).is_some());
    !block.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
        && (odd * 8 <= block.len() || row::is_comment(block) || has_an_edge())
}

fn lines(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    block.split(|byte| b"\r\n".contains(byte))
}

/// The format that the text itself claims to be.
fn declared_syntax(block: &[u8]) -> Option<Syntax> {
    lines(block).find_map(|line| {
        if matrix_market::is_banner(line) {
            Some(Syntax::MatrixMarket)
        } else {
            dimacs::is_problem_line(line).then_some(Syntax::Dimacs)
        }
    })
}

fn syntax_of(name: &[u8]) -> Option<Syntax> {
    let known = SYNTAXES
        .iter()
        .find(|(_, _, extensions)| extensions.iter().any(|extension| extension.as_bytes() == name));
    known.map(|&(syntax, ..)| syntax)
}

fn name_of(syntax: Syntax) -> &'static str {
    SYNTAXES[syntax as usize].1
}

fn unknown_setting(setting: &[u8]) -> Cause {
    let names = SYNTAXES.map(|(_, name, _)| name).join(", ");
    format!("GRAPHCOMM_FORMAT is {}, but must be one of auto, binary, {names}", quoted(setting))
}
