//! A header row, and what its names say of the columns below it.

use crate::formats::body::layout::Layout;
use crate::formats::error::{Cause, Fault, quoted};
use crate::formats::text::lines::Line;
use crate::formats::text::number;
use crate::formats::text::row::{self, Separator};

/// Names of the source and the target, the surest first: `from` and `to` may also be times.
const PAIRS: [(&[&str], &[&str]); 8] = [
    (&["source", "src"], &["target", "tgt", "trg", "destination", "dest", "dst"]),
    (&["u"], &["v"]),
    (&["node1", "vertex1", "id1", "v1"], &["node2", "vertex2", "id2", "v2"]),
    (&["i", "row"], &["j", "col", "column"]),
    (&["startid", "startnode"], &["endid", "endnode"]),
    (&["initnode"], &["termnode"]),
    (&["origin"], &["destination", "dest"]),
    (&["from"], &["to"]),
];
/// Names of the weight. One of the second kind counts only where there is none of the first.
const WEIGHTS: [&[&str]; 2] = [
    &["weight", "weights", "edgeweight", "w"],
    &["cost", "length", "distance", "dist", "value", "val"],
];
/// With the weights, words that show a line to be a list of columns rather than a sentence.
const OTHER_COLUMNS: [&str; 11] =
    ["id", "index", "rowid", "edgeid", "link", "time", "timestamp", "ts", "date", "year", "amount"];

/// A row or a comment above the first edge.
#[derive(Clone)]
pub struct Title {
    /// Without the mark of a comment.
    pub text: Vec<u8>,
    pub number: u64,
    pub is_comment: bool,
}

impl Title {
    pub fn of_row(line: Line) -> Self {
        Self { text: line.text.to_vec(), number: line.number, is_comment: false }
    }

    pub fn of_comment(line: Line) -> Option<Self> {
        let marker = line.text.iter().take_while(|byte| b"#%/".contains(byte)).count();
        let text = line.text[marker..].trim_ascii_start();
        (marker > 0 && !row::is_rule(text)).then(|| Self {
            text: text.to_vec(),
            number: line.number,
            is_comment: true,
        })
    }
}

/// A title, cut into the names of the columns of the row below it.
pub struct Heading {
    pub title: Title,
    /// As written, but for their quotes.
    cells: Vec<Vec<u8>>,
    /// As lower-case letters and digits.
    names: Vec<String>,
    /// Blanks part the names, as they do the words of a sentence.
    pub is_in_words: bool,
    /// That of the row below, and the number of its cells.
    pub separator: Separator,
    pub row_width: usize,
}

impl Heading {
    pub fn new(title: &Title, separator: Separator, row: &[u8]) -> Self {
        let mut cells: Vec<_> =
            separator.cells(&title.text).map(|cell| row::content(cell).to_vec()).collect();
        let is_in_words = separator == Separator::Blanks;
        let of_row = Layout::guess(row).map(|layout| layout.separator);
        let separator =
            of_row.filter(|&it| is_in_words && it != Separator::Tab).unwrap_or(separator);
        let row_width = separator.width(row);
        if cells.len() + 1 == row_width && has_row_label(&title.text, row, separator) {
            cells.insert(0, Vec::new());
        }
        let names = cells.iter().map(|cell| simplified(cell)).collect();
        Self { title: title.clone(), cells, names, is_in_words, separator, row_width }
    }

    /// One for each separator that the title holds.
    pub fn all<'a>(title: &'a Title, row: &'a [u8]) -> impl Iterator<Item = Self> + 'a {
        let separators = Separator::ALL.into_iter().filter(|it| it.occurs_in(&title.text));
        separators.map(move |separator| Self::new(title, separator, row))
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The columns that have a name, which an index lacks. Numbers at the end of the row are none.
    pub fn named_columns(&self) -> Vec<usize> {
        // Each time that pandas reads and saves a file, the old index stays as `Unnamed: 0`.
        let is_index = |name: &str| name.is_empty() || name.starts_with("unnamed0");
        let numbers = self.cells.iter().rev().take_while(|cell| number::is_numeric(cell)).count();
        (0..self.width() - numbers).filter(|&column| !is_index(&self.names[column])).collect()
    }

    pub fn has_numbers(&self) -> bool {
        self.cells.iter().any(|cell| number::is_numeric(cell))
    }

    /// The columns of this name: as it is written, or else whatever its case and punctuation.
    pub fn find(&self, name: &[u8]) -> Vec<usize> {
        let exact: Vec<_> = (0..self.width()).filter(|&it| self.cells[it] == name).collect();
        let name = simplified(name);
        if exact.is_empty() && !name.is_empty() { self.called(&[&name]) } else { exact }
    }

    fn called(&self, names: &[&str]) -> Vec<usize> {
        (0..self.width()).filter(|&column| names.contains(&&self.names[column][..])).collect()
    }

    /// The columns of each source and target that are named, the surest first.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let find = |wanted: &[&str]| -> Vec<_> {
            let is_wanted = |name: &str| wanted.contains(&name) || wanted.contains(&stem(name));
            // Two of each are enough to show that there is a choice.
            (0..self.width()).filter(|&column| is_wanted(&self.names[column])).take(2).collect()
        };
        let mut pairs = Vec::new();
        for (sources, targets) in PAIRS {
            let targets = find(targets);
            for source in find(sources) {
                pairs.extend(targets.iter().map(|&target| [source, target]));
            }
        }
        let twins = self.names.windows(2).enumerate().filter(|(_, it)| are_twins(&it[0], &it[1]));
        let twins: Vec<_> = twins.map(|(at, _)| [at, at + 1]).take(2).collect();
        pairs.extend(twins.into_iter().filter(|it| !pairs.contains(it)).collect::<Vec<_>>());
        pairs
    }

    /// The source and the target, if the names leave no doubt.
    pub fn ids(&self) -> Option<[usize; 2]> {
        let pairs = self.pairs();
        let (&surest, others) = pairs.split_first()?;
        let is_later =
            |other: &[usize; 2]| other.iter().all(|it| it > surest.iter().max().unwrap_or(it));
        // Neo4j's `:START_ID(Person)` and `:END_ID(Film)` each count their own vertices.
        let [source, target] =
            surest.map(|column| self.cells[column].split(|&it| it == b'(').nth(1));
        (others.iter().all(is_later) && source == target).then_some(surest)
    }

    /// The only two columns that have a name, if they come first but for any index.
    pub fn only_two(&self) -> Option<[usize; 2]> {
        <[usize; 2]>::try_from(self.named_columns()).ok().filter(|[one, other]| one + 1 == *other)
    }

    /// The columns, other than the `ids`, whose names are those of a weight.
    pub fn weights(&self, ids: [usize; 2]) -> Vec<usize> {
        let besides_ids = |names| self.called(names).into_iter().filter(|it| !ids.contains(it));
        let kinds = WEIGHTS.map(|names| besides_ids(names).collect::<Vec<_>>());
        kinds.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    /// Gephi's column that says of each edge whether it is directed.
    pub fn type_column(&self) -> Option<usize> {
        self.called(&["type"]).first().copied()
    }

    fn is_usual(&self, column: usize) -> bool {
        let name = &&self.names[column][..];
        OTHER_COLUMNS.contains(name) || WEIGHTS.iter().any(|names| names.contains(name))
    }

    pub fn has_only_usual_names_before(&self, ids: [usize; 2]) -> bool {
        (0..ids[0].max(ids[1])).all(|column| ids.contains(&column) || self.is_usual(column))
    }

    /// Whether a comment lists the columns, as `numpy.savetxt` writes them, and is no sentence.
    pub fn is_list_of_columns(&self) -> bool {
        let pair = self.pairs().first().copied();
        if self.has_numbers() {
            false
        } else if self.width() == self.row_width {
            let has_usual_name = (0..self.width()).any(|column| self.is_usual(column));
            pair.is_some() || self.width() > 2 && (!self.is_in_words || has_usual_name)
        } else {
            pair.is_some_and(|ids| {
                self.has_only_usual_names_before(ids)
                    && (ids != Layout::FIRST_TWO || !self.weights(ids).is_empty())
            })
        }
    }

    /// `the columns are "ts", "payer", "payee"`.
    pub fn listing(&self) -> Cause {
        const MOST_BYTES: usize = 500;
        let mut text = String::from("the columns are ");
        for (column, cell) in self.cells.iter().enumerate() {
            if text.len() > MOST_BYTES {
                return format!("{text} and {} more", self.width() - column);
            }
            text += if column > 0 { ", " } else { "" };
            text += &quoted(cell);
        }
        text
    }

    pub fn fault(&self, cause: Cause) -> Fault {
        Fault::at(self.title.number, cause)
    }
}

/// Neo4j adds a type or a set of ids, as in `weight:float` and `:END_ID(Place)`, and people a unit.
fn simplified(cell: &[u8]) -> String {
    let cell = String::from_utf8_lossy(cell).to_lowercase();
    let cell = cell.split('(').next().unwrap_or_default();
    let name = match cell.rsplit_once(':') {
        Some((_, role @ ("start_id" | "end_id" | "type"))) => role,
        Some((name, "int" | "long" | "float" | "double")) => name,
        _ => cell,
    };
    name.replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// `fromnodeid` is `from`.
fn stem(name: &str) -> &str {
    ["id", "node", "vertex"]
        .iter()
        .fold(name, |name, suffix| name.strip_suffix(suffix).unwrap_or(name))
}

/// The ids of two things of one kind, as LDBC writes them: `Person.id` twice, or `Person1Id` and `Person2Id`.
fn are_twins(one: &str, other: &str) -> bool {
    let numbered = |first, second| {
        one.strip_suffix(first).is_some_and(|kind| other.strip_suffix(second) == Some(kind))
    };
    numbered("id", "id") || numbered("1id", "2id") || numbered("id1", "id2")
}

/// R quotes its row labels, which count from 1, and pandas indents the header over them. Neither
/// gives them a name.
fn has_row_label(header: &[u8], row: &[u8], separator: Separator) -> bool {
    let quotes: Vec<_> = separator.cells(row).take(2).map(|cell| cell.starts_with(b"\"")).collect();
    let is_indented = header.starts_with(b" ") && row.first().is_some_and(u8::is_ascii_digit);
    let is_numbered = row.starts_with(b"\"") && row.get(1).is_some_and(u8::is_ascii_digit);
    quotes == [true, false] && is_numbered
        || separator == Separator::Blanks && is_indented
        || row.starts_with(b"\"1\"")
            && (separator == Separator::Blanks || header.starts_with(b"\""))
}
