//! What all ranks know of a load, and how one opens a part of it.

use std::rc::Rc;

use crate::comm::Context;
use crate::error::Result;
use crate::formats::{self, Demands, Fault, Header, Reader, Text};
use crate::graph::load::parts::Parts;
use crate::graph::load::source::{Form, Source};

/// A part whose header has been read.
pub struct Opened {
    pub source: Source,
    pub text: Text,
    pub start: Reader<'static>,
}

impl Opened {
    fn new(source: Source, request: &Demands) -> std::result::Result<Self, Fault> {
        let Form::Text(text) = source.form else {
            return Err(Fault::of_file("the file is binary, but an earlier part is text"));
        };
        let start = formats::begin(source.contents.clone(), text, request)?;
        if request.is_part && start.header().table.is_none() {
            return Err(Fault::of_file(format!(
                "the parts in a folder must be edge lists, adjacency lists or binary pairs, but \
                 this file's format is {}: load it by its own path",
                text.format.name
            )));
        }
        Ok(Self { source, text, start })
    }

    fn is_empty(&self) -> bool {
        self.start.header().table.as_ref().is_some_and(|table| table.columns.is_none())
    }
}

pub struct Job<'a> {
    pub context: &'a Context,
    pub parts: &'a Parts<'a>,
    pub request: Demands<'a>,
    /// That of the first part with an edge, which the others must agree with.
    pub header: Rc<Header>,
    first: usize,
    format: &'static str,
    /// That part, until this rank reads it.
    unread: Option<Opened>,
}

impl<'a> Job<'a> {
    /// Collective. `source` is the first of the parts.
    pub fn begin(
        context: &'a Context,
        parts: &'a Parts,
        mut source: Source,
        request: Demands<'a>,
    ) -> Result<Self> {
        for first in 0..parts.list.len() {
            if first > 0 {
                source = parts.open_on_all(context, first)?;
            }
            let opened = Opened::new(source.clone(), &request);
            let opened = context.agree(opened.map_err(|fault| parts.blame(first, fault)))?;
            let header = opened.start.header().clone();
            let marks =
                (opened.start.offset(), header.second_reading, header.has_weights, &header.table);
            parts.require_same(
                context,
                first,
                marks,
                "the header is not the same on every rank",
            )?;
            if !request.is_part || !opened.is_empty() {
                let (format, unread) = (opened.source.form.name(), Some(opened));
                return Ok(Self { context, parts, request, header, first, format, unread });
            }
        }
        Err(parts.blame_all(Fault::of_file("the parts have no edges")))
    }

    pub fn open(&mut self, part: usize) -> std::result::Result<Opened, Fault> {
        if let Some(opened) = self.unread.take_if(|_| part == self.first) {
            return Ok(opened);
        }
        let opened = Opened::new(self.parts.open(part)?, &self.request)?;
        let formats = [opened.text.format.name, self.format];
        let difference = match (&opened.start.header().table, &self.header.table) {
            (Some(table), Some(first)) if formats[0] == formats[1] => table.difference(first),
            _ => Some(formats.map(|name| format!("the format {name}"))),
        };
        difference.map_or(Ok(opened), |it| Err(self.parts.disagreement(self.first, it)))
    }
}
