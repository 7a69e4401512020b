//! Decides how to read a graph file, from a setting, its name and its first block.

use std::io::{Read, Seek};
use std::path::Path;

use super::binary::Claim;
use super::body::layout::Layout;
use super::body::request::Hints;
use super::companions::Properties;
use super::error::{Cause, Fault, quoted};
use super::foreign;
use super::reader::Text;
use super::syntax::{FORMATS, Format, VERTEX_LIST};
use super::text::compression::Compression;
use super::text::{input, row};

const BLOCK: u64 = 4096;

/// The text format of `file`, or `None` if it is binary. `setting` is `GRAPHCOMM_FORMAT`, or empty.
pub fn choose(
    path: &Path,
    file: &mut (impl Read + Seek),
    setting: &[u8],
) -> Result<Option<Text>, Fault> {
    if matches!(Claim::of(path, setting), Claim::Pairs | Claim::PairsOf(_)) {
        return require_unpacked(path).map(|()| None).map_err(Fault::of_file);
    }
    let name = String::from_utf8_lossy(setting).to_lowercase();
    let named = match &name[..] {
        "" | "auto" => None,
        name => Some(by_setting(name).ok_or_else(|| Fault::of_file(unknown_setting(setting)))?),
    };
    let start = Start::read(path, file)?;
    let properties = Properties::beside(path);
    if !start.is_text() || start.block.contains(&0) {
        foreign::require_no_binary_format(path, &start.block).map_err(Fault::of_file)?;
    }
    let format = match named {
        Some(format) => Some(format),
        None => by_name_and_block(path, &start, &properties).map_err(Fault::of_file)?,
    };
    if named.is_none() && format.is_some_and(Format::is_edge_list) {
        foreign::require_no_text_format(&start.block).map_err(Fault::of_file)?;
    }
    // To say that a file is KONECT's is not to say that each of its rows is an edge.
    let hints = properties.hints(named.is_some() && name != "konect");
    Ok(format.map(|format| start.as_text(format, hints)))
}

/// How to read the file that [`super::companions::vertex_file`] gives.
pub fn choose_for_vertices(path: &Path, file: &mut (impl Read + Seek)) -> Result<Text, Fault> {
    Ok(Start::read(path, file)?.as_text(&VERTEX_LIST, Hints::default()))
}

struct Start {
    /// The first bytes, decoded.
    block: Vec<u8>,
    compression: Option<Compression>,
    plain_from: Option<u64>,
}

impl Start {
    fn read(path: &Path, file: &mut (impl Read + Seek)) -> Result<Self, Fault> {
        let compression = Compression::of(path);
        let plain_from = input::plain_from(&first_block(file.by_ref())?, compression);
        file.rewind()?;
        let block = first_block(input::decode(file.by_ref(), compression)?)?;
        file.rewind()?;
        Ok(Self { block, compression, plain_from })
    }

    fn as_text(&self, format: &'static Format, hints: Hints) -> Text {
        Text { format, hints, compression: self.compression, plain_from: self.plain_from }
    }

    /// Binary ids below 2^29 always hold a control byte, and larger ones are rarely UTF-8. Read as
    /// UTF-16, they are rarely ASCII.
    fn is_text(&self) -> bool {
        let (block, was_utf16) =
            (&self.block, self.plain_from.is_none() && self.compression.is_none());
        let is_odd =
            |letter: char| letter == char::REPLACEMENT_CHARACTER || was_utf16 && !letter.is_ascii();
        let odd = String::from_utf8_lossy(block).matches(is_odd).count();
        let has_an_edge = || row::lines(block).any(|line| Layout::guess(line).is_some());
        let is_printable = |byte: &&u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        if block.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
            // A stray one, such as a terminal's colour code, leaves far more that is printable.
            return block.len() >= 32
                && block.iter().filter(is_printable).count() * 8 > block.len() * 7;
        }
        odd * 8 <= block.len() || row::is_comment(block) || has_an_edge()
    }
}

fn by_name_and_block(
    path: &Path,
    start: &Start,
    properties: &Properties,
) -> Result<Option<&'static Format>, Cause> {
    let extension = &input::extension(path)[..];
    let is_declared = |format: &Format| format.is_declared_by.map(|test| test(&start.block));
    let declared = FORMATS.iter().find(|format| is_declared(format) == Some(true));
    let edge_list = &FORMATS[0];
    match (FORMATS.iter().find(|format| format.extensions.contains(&extension)), declared) {
        (Some(format), Some(declared)) if format.is_edge_list() => Err(format!(
            "the name says edge list, but the text has the header of another format: rename it, or set GRAPHCOMM_FORMAT={}",
            declared.name
        )),
        // Several challenges name their files alike.
        (Some(format), Some(declared)) if is_declared(format) == Some(false) => Ok(Some(declared)),
        (Some(format), _) => Ok(Some(format)),
        (None, _) if !start.is_text() && properties.is_webgraph() => Err(foreign::webgraph()),
        (None, _) if !start.is_text() => require_unpacked(path).map(|()| None),
        (None, Some(declared)) => Ok(Some(declared)),
        (None, None) if extension == "hgr" => {
            Err("the name says hypergraph, as hMETIS writes it, which cannot be read".into())
        }
        (None, None) => {
            let format = FORMATS.iter().find(|it| it.extensions_if_text.contains(&extension));
            Ok(format.or(Some(edge_list)))
        }
    }
}

fn require_unpacked(path: &Path) -> Result<(), Cause> {
    match Compression::of(path) {
        Some(_) => {
            Err("only text can be read while it is compressed: unpack the file first".into())
        }
        None => Ok(()),
    }
}

fn first_block(bytes: impl Read) -> Result<Vec<u8>, Fault> {
    let mut block = Vec::new();
    bytes.take(BLOCK).read_to_end(&mut block)?;
    Ok(block)
}

fn by_setting(name: &str) -> Option<&'static Format> {
    FORMATS
        .iter()
        .find(|it| [&[it.name], it.extensions, it.extensions_if_text].concat().contains(&name))
}

fn unknown_setting(setting: &[u8]) -> Cause {
    let names = FORMATS.iter().map(|format| format.name).collect::<Vec<_>>().join(", ");
    format!(
        "GRAPHCOMM_FORMAT is {}, but must be one of auto, binary, binary32, binary64, {names}",
        quoted(setting)
    )
}
