//! The text that one rank parses: whole parts in turn, or the lines that begin in its range of one
//! part's bytes.

use std::ops::Range;

use super::assignment::Assignment;
use super::job::{Job, Opened};
use crate::formats::{self, Edges, Fault, Reader, Tally};
use crate::graph::load::cut::cut;
use crate::graph::load::source::CHANGED;

pub struct Stretch {
    /// The part that is being read, or was last, and those after it.
    pub parts: Range<usize>,
    opened: Option<Opened>,
    /// This rank's range, where a group cuts its part into ranges.
    bytes: Option<Range<u64>>,
    share: Option<Reader<'static>>,
    /// Of the parts before the one that is open.
    earlier_tally: Tally,
    earlier_bytes: u64,
}

impl Stretch {
    /// Opens the first part.
    pub fn begin(job: &mut Job, Assignment { parts, group }: &Assignment) -> Result<Self, Fault> {
        let opened = parts.clone().next().map(|part| job.open(part)).transpose()?;
        let to_cut = opened.as_ref().filter(|it| group.len() > 1 && it.text.plain_from.is_some());
        let bytes = to_cut.map(|Opened { source, start, .. }| {
            let body = source.size().saturating_sub(start.offset());
            let boundary = |rank| start.offset() + cut(body, group.len(), rank - group.start);
            boundary(job.context.rank())..boundary(job.context.rank() + 1)
        });
        let (parts, earlier_tally) = (parts.clone(), Tally::default());
        Ok(Self { parts, opened, bytes, share: None, earlier_tally, earlier_bytes: 0 })
    }

    pub fn is_cut(&self) -> bool {
        self.bytes.is_some()
    }

    /// Where the first part's rows begin, which the ranks of a group must see alike.
    pub fn body_offset(&self) -> u64 {
        self.opened.as_ref().map_or(0, |it| it.start.offset())
    }

    /// Reads about so many `bytes` more, and tells whether there may be more after that.
    pub fn advance(
        &mut self,
        job: &mut Job,
        mut bytes: u64,
        edges: &mut Edges,
    ) -> Result<bool, Fault> {
        while let Some(Opened { source, start, .. }) = &mut self.opened {
            if let (Some(range), None) = (&self.bytes, &self.share) {
                let contents = source.contents.clone();
                self.share =
                    Some(formats::share(contents, start, range.clone(), Tally::default())?);
            }
            let reader = self.share.as_mut().unwrap_or(start);
            let offset = reader.offset();
            let step = reader.advance(bytes, edges);
            bytes = bytes.saturating_sub(reader.offset() - offset);
            if step == Ok(true) {
                return step;
            }
            // Where the file has changed, any fault in a line comes of that.
            source.require_unchanged().and(step)?;
            if self.parts.len() == 1 {
                break;
            }
            start.header().body.check_part(start.tally())?;
            self.earlier_tally = self.earlier_tally.then(start.tally());
            self.earlier_bytes += source.size();
            self.parts.start += 1;
            self.opened = None;
            self.opened = Some(job.open(self.parts.start)?);
        }
        Ok(false)
    }

    /// Of the part that is open.
    pub fn latest_tally(&self) -> Tally {
        let reader = if self.is_cut() {
            self.share.as_ref()
        } else {
            self.opened.as_ref().map(|it| &it.start)
        };
        reader.map_or(Tally::default(), Reader::tally)
    }

    pub fn tally(&self) -> Tally {
        self.earlier_tally.then(self.latest_tally())
    }

    pub fn bytes_read(&self) -> u64 {
        let reached = self.opened.as_ref().map_or(0, |it| it.source.reached());
        self.earlier_bytes + reached.saturating_sub(self.bytes.as_ref().map_or(0, |it| it.start))
    }

    /// Finds a fault in the last part, and otherwise corrects the `edges` of a range, now that it
    /// is known what the group has read `before` it. `seen` is what stopped this rank.
    pub fn finish(
        &self,
        before: Tally,
        seen: Option<Fault>,
        edges: &mut Edges,
    ) -> Result<(), Fault> {
        let Some(opened) = &self.opened else { return seen.map_or(Ok(()), Err) };
        let header = opened.start.header();
        if let Some(bytes) = &self.bytes {
            let before = opened.start.tally().then(before);
            if seen.is_some() || header.is_exceeded_by(before.then(self.tally())) {
                return Err(first_fault(opened, bytes.clone(), before, seen, edges));
            }
            header.place(edges, before);
        }
        seen.map_or(Ok(()), Err)
    }

    /// Checks the last part against its own header, with the tally of `all` of it.
    pub fn check_part(&self, all: Tally) -> Result<(), Fault> {
        self.opened.as_ref().map_or(Ok(()), |it| it.start.header().body.check_part(all))
    }
}

/// Reads a range again, now that the lines and rows `before` it are known.
fn first_fault(
    Opened { source, start, .. }: &Opened,
    bytes: Range<u64>,
    before: Tally,
    seen: Option<Fault>,
    scratch: &mut Edges,
) -> Fault {
    const BYTES_AT_A_TIME: u64 = 64 << 10;
    let read_again = || {
        source.require_unchanged()?;
        let mut reader = formats::share(source.contents.clone(), start, bytes, before)?;
        scratch.clear();
        while reader.advance(BYTES_AT_A_TIME, scratch)? {
            scratch.clear();
        }
        Ok(())
    };
    // Lack of memory does not come back, and is no fault of a line.
    let seen = seen.map_or(CHANGED.into(), |fault| fault.cause);
    read_again().err().unwrap_or(Fault::of_file(seen))
}
