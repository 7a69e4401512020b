//! Knows the formats that cannot be read, so that none is taken for edges and each is refused by name.

use std::path::Path;

use super::error::Cause;
use super::text::{input, number, row};

const UNPACK: &str = "unpack it first";
const CONVERT: &str = "save its edges as an edge list";

struct Foreign {
    what: &'static str,
    remedy: &'static str,
    name_ends: &'static [&'static str],
    /// Bytes that it has at some offset.
    signatures: &'static [(usize, &'static [u8])],
}

const fn foreign(
    what: &'static str,
    remedy: &'static str,
    name_ends: &'static [&'static str],
    signatures: &'static [(usize, &'static [u8])],
) -> Foreign {
    Foreign { what, remedy, name_ends, signatures }
}

const BINARY: [Foreign; 12] = [
    foreign("a tar archive", UNPACK, &[".tar", ".tgz", ".tbz2", ".txz"], &[(257, b"ustar")]),
    foreign("an Excel workbook", "save the sheet as CSV", &[".xlsx", ".xls"], &[]),
    foreign(
        "NumPy's format",
        "write it with numpy.savetxt",
        &[".npy", ".npz"],
        &[(0, b"\x93NUMPY")],
    ),
    foreign("a zip archive", UNPACK, &[".zip"], &[(0, b"PK\x03\x04")]),
    foreign(
        "this kind of archive",
        UNPACK,
        &[".7z", ".rar", ".lz4", ".lzma", ".snappy", ".z"],
        &[],
    ),
    foreign("Parquet", CONVERT, &[".parquet"], &[(0, b"PAR1")]),
    foreign("Feather or Arrow", CONVERT, &[".feather", ".arrow"], &[(0, b"ARROW1"), (0, b"FEA1")]),
    foreign("HDF5", CONVERT, &[".h5", ".hdf5"], &[(0, b"\x89HDF\r\n\x1a\n")]),
    foreign("MATLAB's format", CONVERT, &[".mat"], &[(0, b"MATLAB ")]),
    foreign(
        "a pickle or a table in ORC or Avro",
        CONVERT,
        &[".pkl", ".pickle", ".orc", ".avro"],
        &[],
    ),
    foreign("DIMACS's binary format", CONVERT, &[".col.b", ".clq.b"], &[]),
    foreign("the GAP suite's serialised format", CONVERT, &[".sg", ".wsg"], &[]),
];

fn refusal(what: &str, remedy: &str) -> Cause {
    format!("{what} cannot be read: {remedy}")
}

/// Fails if a file that begins with `block`, which is not text, is known to hold more than pairs of ids.
pub fn require_no_binary_format(path: &Path, block: &[u8]) -> Result<(), Cause> {
    let name = input::uncompressed_name(path).to_string_lossy().to_lowercase();
    let has =
        |&(at, bytes): &(usize, &[u8])| block.get(at..).is_some_and(|it| it.starts_with(bytes));
    let found = BINARY.iter().find(|it| {
        it.name_ends.iter().any(|end| name.ends_with(end)) || it.signatures.iter().any(has)
    });
    found.map_or(Ok(()), |it| Err(refusal(it.what, it.remedy)))
}

pub fn webgraph() -> Cause {
    refusal("WebGraph's compressed format", CONVERT)
}

/// Fails if text that begins with `block` is in a language whose lines could pass for titles and edges.
pub fn require_no_text_format(block: &[u8]) -> Result<(), Cause> {
    let lines = || row::lines(block).map(<[u8]>::trim_ascii).filter(|line| !row::is_void(line));
    let is_pajek = |line| {
        row::begins_with(line, &["*vertices"])
            && row::words(line).nth(1).is_some_and(number::is_numeric)
    };
    let first = lines().next().unwrap_or_default();
    let starts = |starts: &[&[u8]]| starts.iter().any(|start| first.starts_with(start));
    let is_gml = |(line, next): (&[u8], &[u8])| {
        row::begins_with(line, &["graph", "["]) || line == b"graph" && next == b"["
    };
    let is_dot = starts(&[b"digraph", b"strict ", b"graph"])
        && (first.contains(&b'{') && !first.contains(&b'\'') || lines().nth(1) == Some(b"{"));
    let what = if lines().any(is_pajek) {
        "Pajek's format"
    } else if starts(&[b"<?xml", b"<graphml", b"<gexf"]) {
        "XML, such as GraphML or GEXF,"
    } else if starts(&[b"<!DOCTYPE", b"<!doctype", b"<html"]) {
        return Err("the file is a web page, as a failed download leaves one".into());
    } else if lines().zip(lines().skip(1)).take(5).any(is_gml) {
        "GML"
    } else if is_dot {
        "Graphviz's DOT"
    } else if starts(&[b"{\"", b"[{", b"[["]) || first == b"{" || first == b"[" {
        "JSON"
    } else {
        return Ok(());
    };
    Err(refusal(what, CONVERT))
}
