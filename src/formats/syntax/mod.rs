//! The text formats. A new one is a file here and a row of [`FORMATS`].

mod adjacency;
mod dimacs;
mod edge_list;
mod matrix_market;
mod metis;
mod steiner;
mod vertex_list;

use super::body::header::Header;
use super::body::request::{Demands, Hints};
use super::error::Fault;
use super::text::lines::Lines;

#[derive(Debug)]
pub struct Format {
    /// For `GRAPHCOMM_FORMAT`, which takes the extensions too.
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Extensions that binary files have too.
    pub extensions_if_text: &'static [&'static str],
    /// Whether the first block of a file claims to be in this format.
    pub is_declared_by: Option<fn(&[u8]) -> bool>,
    /// Leaves the lines at the first of the body.
    pub read_header: fn(&mut Lines, &Demands, Hints) -> Result<Header, Fault>,
}

impl Format {
    pub fn is_edge_list(&self) -> bool {
        self.name == FORMATS[0].name
    }
}

/// Text that shows no other format is in the first.
pub static FORMATS: &[Format] = &[
    Format {
        name: "edgelist",
        extensions: &["txt", "csv", "tsv", "el", "wel", "edges", "edgelist", "snap", "konect"],
        extensions_if_text: &[],
        is_declared_by: None,
        read_header: edge_list::read_header,
    },
    Format {
        name: "adjacency",
        extensions: &[],
        extensions_if_text: &["adj", "adjlist"],
        is_declared_by: None,
        read_header: adjacency::read_header,
    },
    Format {
        name: "mtx",
        extensions: &["mtx", "mm"],
        extensions_if_text: &[],
        is_declared_by: Some(matrix_market::is_declared_by),
        read_header: matrix_market::read_header,
    },
    Format {
        name: "metis",
        extensions: &["metis"],
        extensions_if_text: &["graph", "mgraph", "chaco"],
        is_declared_by: None,
        read_header: metis::read_header,
    },
    Format {
        name: "dimacs",
        extensions: &["gr", "dimacs"],
        extensions_if_text: &[],
        is_declared_by: Some(dimacs::is_declared_by),
        read_header: dimacs::read_header,
    },
    Format {
        name: "stp",
        extensions: &[],
        extensions_if_text: &["stp"],
        is_declared_by: Some(steiner::is_declared_by),
        read_header: steiner::read_header,
    },
];

/// No graph, but the companion of one, so it is never chosen.
pub static VERTEX_LIST: Format = Format {
    name: "vertices",
    extensions: &[],
    extensions_if_text: &[],
    is_declared_by: None,
    read_header: vertex_list::read_header,
};
