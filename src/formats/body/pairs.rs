//! Lines with one edge each, of which most formats are made.

use super::edges::Edges;
use super::ids::Ids;
use super::layout::Layout;
use super::tally::Tally;
use crate::formats::error::{Cause, Fault};
use crate::formats::text::plain::{self, Prefix, RowPattern};
use crate::formats::text::row::Separator;

#[derive(Clone, Copy, Debug)]
pub struct Pairs {
    pub layout: Layout,
    pub ids: Ids,
    /// The letter that begins each line, as in DIMACS. It is the layout's first column.
    pub tag: Option<u8>,
    /// The number of such lines that a header counts, or else the largest number.
    pub row_limit: u64,
}

impl Pairs {
    /// Lines of a `tag` and two ids.
    pub fn tagged(tag: u8, ids: Ids, row_limit: u64) -> Self {
        let layout = Layout::of(b"", Separator::Blanks, [1, 2]);
        Self { layout, ids, tag: Some(tag), row_limit }
    }

    /// Passes over a comment or an empty row.
    pub fn read_line(
        &self,
        line: &[u8],
        tally: &mut Tally,
        edges: &mut Edges,
    ) -> Result<(), Cause> {
        let (line, layout) = match self.tag {
            None => (line, self.layout),
            Some(_) => {
                (line.trim_ascii(), Layout { separator: Separator::first_in(line), ..self.layout })
            }
        };
        let Some([source, target]) = layout.ids(line)? else {
            return Ok(());
        };
        if tally.rows == self.row_limit {
            return Err(format!("more entries than the {} that the header counts", tally.rows));
        }
        let ends = [self.ids.vertex(source)?, self.ids.vertex(target)?];
        edges.add(ends, layout.weight_in(line)?)?;
        tally.count_edges(1, ends[0].max(ends[1]));
        Ok(())
    }

    /// See [`super::header::Body::read_plain`].
    pub fn read_plain(
        &self,
        text: &[u8],
        stop: usize,
        tally: &mut Tally,
        edges: &mut Edges,
    ) -> usize {
        const SHORTEST_LINE: usize = "0 0\n".len();
        let Some(pattern) = self.pattern() else { return 0 };
        let most = stop.min(text.len()).div_ceil(SHORTEST_LINE);
        let most = self.row_limit.saturating_sub(tally.rows).min(most as u64) as usize;
        if edges.make_room(most).is_err() {
            return 0;
        }
        let (before, ends) = (edges.ends.len(), &mut edges.ends);
        let (taken, largest) = match &mut edges.weights {
            None => self.scan::<false>(text, stop, most, pattern, |edge, _| ends.push(edge)),
            Some(weights) => self.scan::<true>(text, stop, most, pattern, |edge, weight| {
                ends.push(edge);
                weights.push(weight);
            }),
        };
        tally.count_edges((edges.ends.len() - before) as u64, largest);
        taken
    }

    /// Fails unless the file has the rows that its header counts on this `line`.
    pub fn require_all_rows(&self, total: Tally, line: u64) -> Result<(), Fault> {
        let (counted, found) = (self.row_limit, total.rows);
        if counted == found {
            return Ok(());
        }
        Err(Fault::at(
            line,
            format!("the header counts {counted} entries, but the file has {found}"),
        ))
    }

    fn pattern(&self) -> Option<RowPattern> {
        let Layout { separator, columns, weight, weight_ends_row, width, .. } = self.layout;
        let prefix = match (self.tag, columns) {
            (Some(tag), _) => Prefix::Tag(tag),
            (None, Layout::FIRST_TWO) => Prefix::Nothing,
            (None, [1, 2]) => Prefix::Index,
            _ => return None,
        };
        (self.layout.indented_width.is_none() && weight.is_none_or(|it| it == columns[1] + 1))
            .then_some(RowPattern {
                prefix,
                separators: separator.bytes(),
                weight_ends_row,
                spare_commas: width
                    .filter(|_| separator == Separator::Comma)
                    .map(|width| width.saturating_sub(weight.unwrap_or(columns[1]) + 1)),
                weights_are_short: true,
            })
    }

    /// Takes at most `rows` lines. Gives their length and their largest vertex.
    #[inline(never)]
    fn scan<const WEIGHTED: bool>(
        &self,
        text: &[u8],
        stop: usize,
        mut rows: usize,
        mut pattern: RowPattern,
        mut add: impl FnMut([u64; 2], f64),
    ) -> (usize, u64) {
        let (ids, mut taken, mut largest) = (self.ids, 0, 0);
        while taken < stop
            && rows > 0
            && let Some((ends, weight, length)) =
                plain::edge::<WEIGHTED>(&text[taken..], &mut pattern)
            && let [Some(source), Some(target)] = [ids.get(ends[0]), ids.get(ends[1])]
        {
            add([source, target], weight);
            largest = largest.max(source).max(target);
            taken += length;
            rows -= 1;
        }
        (taken, largest)
    }
}
