//! METIS files: `VERTICES EDGES [FMT [NCON]]`, then one line for each vertex with its neighbours.

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome};
use crate::formats::body::ids::Ids;
use crate::formats::body::preamble;
use crate::formats::body::request::{Demands, Hints};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault};
use crate::formats::text::lines::{Line, Lines, MOST_NUMBERS};
use crate::formats::text::{number, plain, row, weight};

const OTHER_FORMAT: &str = "if this is an edge list, set GRAPHCOMM_FORMAT=edgelist";
/// With these, a header cannot ask for a longer line than its vertices give a reason for.
const MOST_CONSTRAINTS: u64 = 1 << 16;
const MOST_REPEATS: u64 = 1 << 19;

/// What the header's number of edges counts.
#[derive(Clone, Copy, PartialEq)]
enum Counting {
    /// Edges listed at both ends, or directed ones, as in the GAP suite and PACE 2022.
    EdgesOrArcs,
    /// Every listed neighbour of an undirected multigraph: fmt 100 in the 10th DIMACS Challenge.
    Neighbours,
    /// Edges listed at both ends: fmt 100 in METIS itself, where each line begins with a size.
    Edges,
}

struct Metis {
    header_line: u64,
    ids: Ids,
    vertices: u64,
    edges: u64,
    counting: Counting,
    /// How many numbers stand before the first neighbour: the vertex's size and weights.
    leading: u64,
    has_edge_weights: bool,
}

pub fn read_header(lines: &mut Lines, request: &Demands, _: Hints) -> Result<Header, Fault> {
    let name = "the METIS header \"VERTICES EDGES\"";
    preamble::find(lines, name, preamble::starts_with_numbers, |line| {
        let body = Metis::new(line, request).map_err(as_metis)?;
        let lack = "the METIS header's fmt field does not end in 1";
        let has_weights = request.weights.are_read((!body.has_edge_weights).then_some(lack))?;
        let numbers = body.most_neighbours().min(body.edges).saturating_mul(2);
        Ok(Header {
            row_limit: body.vertices,
            numbers_on_a_line: numbers.saturating_add(body.leading).min(MOST_NUMBERS),
            sources_are_rows: true,
            has_weights,
            second_reading: (body.counting == Counting::Neighbours)
                .then_some("with a vertex size first on each line"),
            ..Header::of(body)
        })
    })
}

fn as_metis(cause: Cause) -> Cause {
    format!("as METIS, {cause}; {OTHER_FORMAT}")
}

impl Metis {
    fn new(line: Line, request: &Demands) -> Result<Self, Cause> {
        let omitted = 4usize.saturating_sub(row::words(line.text).count().max(2));
        let words = row::words(line.text).chain(std::iter::repeat_n(&b"0"[..], omitted));
        let [vertices, edges] = preamble::counts(
            row::words(line.text).take(2),
            ["number of vertices", "number of edges"],
        )?;
        let [format, constraints] = preamble::counts(words.skip(2), ["fmt field", "ncon field"])?;
        let [has_size, has_weights, edge_weights] = [format / 100, format / 10 % 10, format % 10];
        if has_size.max(has_weights).max(edge_weights) > 1 {
            return Err(format!("the fmt field {format} is not up to three digits of 0 or 1"));
        }
        if has_weights == 0 && constraints > 1 {
            return Err(format!(
                "the ncon field is {constraints}, but the fmt field gives no vertex weights"
            ));
        }
        let (counting, leading) = match format {
            100 if request.is_second_reading => (Counting::Edges, 1),
            100 => (Counting::Neighbours, 0),
            _ => (Counting::EdgesOrArcs, has_size.saturating_add(has_weights * constraints.max(1))),
        };
        if constraints > MOST_CONSTRAINTS {
            return Err(format!(
                "the ncon field is {constraints}, and the most is {MOST_CONSTRAINTS}"
            ));
        }
        let body = Self {
            header_line: line.number,
            ids: Ids::declared(vertices, request)?,
            vertices,
            edges,
            counting,
            leading,
            has_edge_weights: edge_weights == 1,
        };
        if edges > vertices.saturating_mul(body.most_neighbours()) {
            return Err(format!("the header's {edges} edges are too many for {vertices} vertices"));
        }
        // An edge takes two fifths of the memory of a vertex.
        if edges / 3 > request.vertex_limit {
            return Err(format!("the header's {edges} edges are too many to fit in memory"));
        }
        Ok(body)
    }

    fn most_neighbours(&self) -> u64 {
        self.vertices.saturating_add(MOST_REPEATS)
    }

    fn for_each_neighbour(
        &self,
        mut line: &[u8],
        wants_weights: bool,
        mut visit: impl FnMut(u64, f64) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        if self.leading == 0 && !self.has_edge_weights {
            line = plain::take_spaced(line, |id| visit(id, 0.0))?;
        }
        let mut words = row::words(line);
        for _ in 0..self.leading {
            require_weight(words.next(), "vertex")?;
        }
        while let Some(word) = words.next() {
            let id = number::whole(word, "neighbour id")?;
            if wants_weights {
                visit(id, weight::parse(words.next().unwrap_or_default())?)?;
                continue;
            }
            visit(id, 0.0)?;
            if self.has_edge_weights {
                require_weight(words.next(), "edge")?;
            }
        }
        Ok(())
    }

    fn require_lines(&self, total: Tally, least: u64) -> Result<(), Fault> {
        if total.rows >= least {
            return Ok(());
        }
        Err(self.disagreement(format!(
            "{} vertices, but the file has lines for {} (one without neighbours needs an empty line)",
            self.vertices, total.rows
        )))
    }

    fn disagreement(&self, counted: String) -> Fault {
        Fault::at(self.header_line, format!("the METIS header counts {counted}; {OTHER_FORMAT}"))
    }
}

impl Body for Metis {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        if row::is_comment(line) {
            return Ok(());
        }
        let source = self.ids.nth(tally.rows);
        tally.rows += 1;
        if row::is_void(line) {
            return Ok(());
        }
        if tally.rows > self.vertices {
            return Err(format!(
                "more vertex lines than the {} that the METIS header counts (an empty line is a vertex); {OTHER_FORMAT}",
                self.vertices
            ));
        }
        tally.filled_rows = tally.rows;
        self.for_each_neighbour(line, edges.weights.is_some(), |id, weight| {
            let target = self.ids.vertex(id).map_err(as_metis)?;
            tally.edges += 1;
            edges.add([source, target], weight)
        })
    }

    fn needs_balance(&self, _: Tally) -> bool {
        true
    }

    fn conclude(&self, total: Tally, is_balanced: bool) -> Result<Outcome, Fault> {
        let Self { vertices, edges, counting, .. } = *self;
        // An empty last line is gone if the file lacks its last line end. Had an earlier one gone,
        // the ends of the undirected edges would not match.
        self.require_lines(total, vertices.saturating_sub(1))?;
        let (counts_neighbours, counts_edges) =
            (edges == total.edges, edges.checked_mul(2) == Some(total.edges));
        let (agrees, how_often) = match counting {
            Counting::EdgesOrArcs if counts_neighbours && !counts_edges => {
                return self.require_lines(total, vertices).map(|()| Outcome::directed(self.ids));
            }
            Counting::EdgesOrArcs => (counts_edges, "at both ends, or once if directed"),
            Counting::Neighbours => (counts_neighbours, "once, as fmt 100 marks a multigraph"),
            Counting::Edges => (counts_edges, "at both ends"),
        };
        if !agrees {
            return Err(self.disagreement(format!(
                "{edges} edges, each to be listed {how_often}, but the file lists {} neighbours",
                total.edges
            )));
        }
        if is_balanced {
            return Ok(Outcome::undirected(self.ids, true));
        }
        Err(Fault::at(
            self.header_line,
            format!(
                "the METIS header counts {edges} undirected edges, but the two ends of some edge do \
                 not list it alike; a directed graph's header counts each listed neighbour"
            ),
        ))
    }
}

/// A weight that is missing or not a number would make the next id pass for one.
fn require_weight(word: Option<&[u8]>, of: &str) -> Result<(), Cause> {
    if word.is_some_and(number::is_number_like) {
        return Ok(());
    }
    Err(format!("a number is missing where the METIS header's fmt field asks for the {of} weight"))
}
