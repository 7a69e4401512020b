//! The body of a file with one edge on a line: an edge list, Matrix Market or DIMACS.

use super::dimacs;
use super::error::{Cause, Fault};
use super::header::{Sizes, Tally};
use super::layout::Layout;
use super::plain::{self, Prefix};
use super::reader::Sink;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// Ids stand as written, and must be below the limit.
    List {
        vertex_limit: u64,
    },
    /// An entry off the diagonal of a `mirrored` matrix is an edge in each direction.
    Matrix {
        sizes: Sizes,
        mirrored: bool,
    },
    Arcs {
        sizes: Sizes,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Pairs {
    pub(super) layout: Layout,
    pub(super) kind: Kind,
}

impl Pairs {
    pub(super) fn row_limit(&self) -> u64 {
        self.sizes().map_or(u64::MAX, |sizes| sizes.edges)
    }

    pub(super) fn read_line(
        &self,
        line: &[u8],
        tally: &mut Tally,
        sink: &mut impl Sink,
    ) -> Result<(), Cause> {
        let ids = match self.kind {
            Kind::Arcs { .. } => dimacs::arc(line)?,
            _ => self.layout.ids(line)?,
        };
        let Some([source, target]) = ids else {
            return Ok(());
        };
        if tally.rows == self.row_limit() {
            return Err(format!("more entries than the {} that the header counts", tally.rows));
        }
        self.emit([self.vertex(source)?, self.vertex(target)?], tally, sink)
    }

    /// Takes lines that begin in `text[..stop]` for as long as they are plain and good.
    /// Gives the number of bytes taken; each line is one row of the tally.
    pub(super) fn read_plain(
        &self,
        text: &[u8],
        stop: usize,
        tally: &mut Tally,
        sink: &mut impl Sink,
    ) -> usize {
        let prefix = match (self.kind, self.layout.columns) {
            (Kind::Arcs { .. }, _) => Prefix::Tag,
            _ if self.layout.indented_width.is_some() => return 0,
            (_, Layout::FIRST_TWO) => Prefix::Nothing,
            (_, [1, 2]) => Prefix::Index,
            _ => return 0,
        };
        let (first_id, vertices) = match self.kind {
            Kind::List { vertex_limit } => (0, vertex_limit),
            Kind::Matrix { sizes, .. } | Kind::Arcs { sizes } => (1, sizes.vertices),
        };
        let (separators, row_limit) = (self.layout.separator.bytes(), self.row_limit());
        let mut counted = *tally;
        let mut taken = 0;
        while taken < stop && counted.rows < row_limit {
            let Some((ids, length)) = plain::pair(&text[taken..], prefix, separators) else {
                break;
            };
            let edge = ids.map(|id| id.wrapping_sub(first_id));
            if edge[0].max(edge[1]) >= vertices || self.emit(edge, &mut counted, sink).is_err() {
                break;
            }
            taken += length;
        }
        *tally = counted;
        taken
    }

    pub(super) fn finish(&self, total: Tally) -> Result<u64, Fault> {
        match self.sizes() {
            None => Ok(total.vertices),
            Some(sizes) if total.rows == sizes.edges => Ok(sizes.vertices),
            Some(sizes) => Err(Fault::at(
                sizes.line,
                format!(
                    "the header counts {} entries, but the file has {}",
                    sizes.edges, total.rows
                ),
            )),
        }
    }

    /// Changes nothing if the sink refuses, so the line can be tried again.
    #[inline]
    fn emit(
        &self,
        [source, target]: [u64; 2],
        tally: &mut Tally,
        sink: &mut impl Sink,
    ) -> Result<(), Cause> {
        if matches!(self.kind, Kind::Matrix { mirrored: true, .. }) && source != target {
            sink.add([source, target, target, source])?;
            tally.edges += 2;
        } else {
            sink.add([source, target])?;
            tally.edges += 1;
        }
        tally.rows += 1;
        tally.vertices = tally.vertices.max(source.max(target) + 1);
        Ok(())
    }

    fn vertex(&self, id: u64) -> Result<u64, Cause> {
        match self.kind {
            Kind::Matrix { sizes, .. } | Kind::Arcs { sizes } => sizes.vertex(id),
            Kind::List { vertex_limit } if id < vertex_limit => Ok(id),
            Kind::List { vertex_limit } => Err(format!(
                "id {id} is too large: every smaller id is a vertex too, and at most {vertex_limit} fit in memory; \
                 number the vertices from 0"
            )),
        }
    }

    fn sizes(&self) -> Option<Sizes> {
        match self.kind {
            Kind::List { .. } => None,
            Kind::Matrix { sizes, .. } | Kind::Arcs { sizes } => Some(sizes),
        }
    }
}
