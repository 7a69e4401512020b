//! Edge lists: a table with an edge in each row, under whatever people and collections put above it.

mod columns;
mod first_row;
mod lookalikes;
mod remarks;

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome};
use crate::formats::body::ids::Ids;
use crate::formats::body::layout::Layout;
use crate::formats::body::pairs::Pairs;
use crate::formats::body::preamble;
use crate::formats::body::request::{Demands, Hints};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault};
use crate::formats::text::lines::Lines;
use crate::formats::text::row::{self, Separator};

use first_row::FirstRow;
use lookalikes::Sample;
use remarks::Remarks;

struct EdgeList {
    pairs: Pairs,
    remarks: Remarks,
}

pub fn read_header(lines: &mut Lines, request: &Demands, hints: Hints) -> Result<Header, Fault> {
    let mut remarks = Remarks::new(request, hints);
    let layout = match first_row::find(lines, request, &mut remarks)? {
        None => Layout::of(b"", Separator::Blanks, Layout::FIRST_TWO),
        Some(first) => {
            if first.layout.columns == Layout::FIRST_TWO && !first.names_ids && !remarks.is_konect()
            {
                Sample::take(lines, first.number)?.examine(first.layout, &mut remarks);
            }
            remarks.require_no_objection()?;
            if request.wants_weights { with_weight(&first, hints, &remarks)? } else { first.layout }
        }
    };
    let pairs = Pairs { layout, ids: Ids::open(request), tag: None, row_limit: u64::MAX };
    Ok(Header {
        checks_balance: remarks.checks_balance(),
        ..Header::of(EdgeList { pairs, remarks })
    })
}

fn with_weight(first: &FirstRow, hints: Hints, remarks: &Remarks) -> Result<Layout, Fault> {
    remarks.require_weights()?;
    let FirstRow { text, layout, .. } = first;
    let after_ids = layout.columns[0].max(layout.columns[1]) + 1 + hints.columns_before_weight;
    let (named, width) = match &first.names {
        None => (None, layout.separator.cells(text).count()),
        Some(names) => columns::weight(&names.text, text, *layout)
            .map_err(|cause| Fault::at(names.number, cause))?,
    };
    if named.is_none() && after_ids >= width {
        let cause = preamble::no_weights("the weight is missing from its first edge");
        return Err(Fault::at(first.number, cause));
    }
    let column = named.unwrap_or(after_ids);
    Ok(Layout { weight: Some(column), weight_ends_row: column + 1 == width, ..*layout })
}

impl Body for EdgeList {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        self.pairs.read_line(line, tally, edges).map_err(|cause| match row::words(line).count() {
            1 => format!("{cause}; {}", lookalikes::IF_ADJACENCY),
            _ => cause,
        })
    }

    fn read_plain(&self, text: &[u8], stop: usize, tally: &mut Tally, edges: &mut Edges) -> usize {
        self.pairs.read_plain(text, stop, tally, edges)
    }

    fn conclude(&self, total: Tally, is_balanced: bool) -> Result<Outcome, Fault> {
        let outcome = if self.remarks.gives_both_directions() {
            Outcome::undirected(self.pairs.ids, self.remarks.checks_balance() && is_balanced)
        } else {
            Outcome::directed(self.pairs.ids)
        };
        Ok(Outcome { warnings: self.remarks.warnings(total.edges)?, ..outcome })
    }
}
