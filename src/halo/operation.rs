//! What the caller asks of one exchange.

use super::changes::Marks;
use super::form::{Direction, Form, Pace, Selection};
use crate::mpi::{Elements, ElementsMut};
use crate::reduction::Reduction;

pub struct Operation<'a> {
    pub source: Elements<'a>,
    pub target: ElementsMut<'a>,
    /// With one, ghosts go to their owners. Without, owned elements go to their ghosts.
    pub reduction: Option<Reduction>,
    pub marks: Option<Marks<'a>>,
}

impl Operation<'_> {
    #[inline]
    pub(super) fn form(&self, pace: Pace) -> Form {
        let direction =
            if self.reduction.is_some() { Direction::Reduce } else { Direction::Update };
        let selection = match self.marks {
            None => Selection::All,
            Some(Marks::Flags(_)) => Selection::Changed,
            Some(Marks::Lists(_)) => Selection::Listed,
        };
        Form { direction, pace, selection }
    }
}
