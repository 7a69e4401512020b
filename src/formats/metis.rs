//! METIS files: `VERTICES EDGES [FMT [NCON]]`, then one line for each vertex with its neighbours.

use std::io::Read;

use super::error::{Cause, Fault};
use super::header::{self, Body, Sizes, Tally};
use super::lines::{Line, Lines};
use super::reader::Sink;
use super::{number, plain, row};

const OTHER_FORMAT: &str = "if this is an edge list, set GRAPHCOMM_FORMAT=edgelist";

#[derive(Clone, Debug)]
pub(super) struct Adjacency {
    pub(super) sizes: Sizes,
    /// How many numbers stand before the first neighbour: the vertex's size and weights.
    leading: u64,
    edge_weights: bool,
}

pub(super) fn read_header(lines: &mut Lines<impl Read>, vertex_limit: u64) -> Result<Body, Fault> {
    header::find(
        lines,
        "the METIS header \"VERTICES EDGES\"",
        header::starts_with_numbers,
        |line| {
            let adjacency = Adjacency::new(line, vertex_limit)
                .map_err(|cause| format!("as METIS, {cause}; {OTHER_FORMAT}"))?;
            Ok(Body::Adjacency(adjacency))
        },
    )
}

impl Adjacency {
    fn new(line: Line, vertex_limit: u64) -> Result<Self, Cause> {
        let omitted = 4usize.saturating_sub(row::words(line.text).count().max(2));
        let words = row::words(line.text).chain(std::iter::repeat_n(&b"0"[..], omitted));
        let [vertices, edges] = header::counts(
            row::words(line.text).take(2),
            ["number of vertices", "number of edges"],
        )?;
        let [format, constraints] = header::counts(words.skip(2), ["fmt field", "ncon field"])?;
        let [has_size, has_weights, edge_weights] = [format / 100, format / 10 % 10, format % 10];
        if has_size.max(has_weights).max(edge_weights) > 1 {
            return Err(format!("the fmt field {format} is not up to three digits of 0 or 1"));
        }
        if has_weights == 0 && constraints > 1 {
            return Err(format!(
                "the ncon field is {constraints}, but the fmt field gives no vertex weights"
            ));
        }
        Ok(Self {
            sizes: Sizes::new(line.number, vertices, edges, vertex_limit)?,
            leading: has_size.saturating_add(has_weights * constraints.max(1)),
            edge_weights: edge_weights == 1,
        })
    }

    /// One vertex may have every edge, each with a weight.
    pub(super) fn numbers_on_a_line(&self) -> u64 {
        self.sizes.edges.saturating_mul(2).saturating_add(self.leading)
    }

    pub(super) fn read_line(
        &self,
        line: &[u8],
        tally: &mut Tally,
        sink: &mut impl Sink,
    ) -> Result<(), Cause> {
        if row::is_comment(line) {
            return Ok(());
        }
        let source = tally.rows;
        tally.rows += 1;
        if row::is_void(line) {
            return Ok(());
        }
        if source >= self.sizes.vertices {
            return Err(format!(
                "more vertex lines than the {} that the METIS header counts (an empty line is a vertex); {OTHER_FORMAT}",
                self.sizes.vertices
            ));
        }
        tally.filled_rows = tally.rows;
        self.for_each_neighbour(line, |id| {
            let target = self
                .sizes
                .vertex(id)
                .map_err(|cause| format!("as METIS, {cause}; {OTHER_FORMAT}"))?;
            tally.edges += 1;
            sink.add([source, target])
        })
    }

    fn for_each_neighbour(
        &self,
        mut line: &[u8],
        mut visit: impl FnMut(u64) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        if self.leading == 0 && !self.edge_weights {
            while let Some((id, length)) =
                plain::digits(line).filter(|&(_, length)| line.get(length) == Some(&b' '))
            {
                visit(id)?;
                line = &line[length + 1..];
            }
        }
        let mut words = row::words(line);
        for _ in 0..self.leading {
            skip_weight(words.next(), "vertex")?;
        }
        while let Some(word) = words.next() {
            visit(number::whole(word, "neighbour id")?)?;
            if self.edge_weights {
                skip_weight(words.next(), "edge")?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(&self, total: Tally) -> Result<u64, Fault> {
        let Sizes { line, vertices, edges } = self.sizes;
        let disagreement = if total.rows < vertices {
            format!(
                "{vertices} vertices, but the file has lines for {} (one without neighbours needs an empty line)",
                total.rows
            )
        } else if edges.checked_mul(2) != Some(total.edges) {
            format!(
                "{edges} edges, each to be listed at both ends, but the file lists {} neighbours",
                total.edges
            )
        } else {
            return Ok(vertices);
        };
        Err(Fault::at(line, format!("the METIS header counts {disagreement}; {OTHER_FORMAT}")))
    }
}

/// A weight that is missing or not a number would make the next id pass for one.
fn skip_weight(word: Option<&[u8]>, of: &str) -> Result<(), Cause> {
    if word.is_some_and(number::is_number_like) {
        return Ok(());
    }
    Err(format!("a number is missing where the METIS header's fmt field asks for the {of} weight"))
}
