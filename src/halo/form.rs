//! What kind of exchange a plan is making, on which all its ranks must agree.

use std::fmt;

use crate::error::{Result, ensure};
use crate::link::Piece;
use crate::schedule::Outlet;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// From owners to their ghosts.
    Update,
    Reduce,
}

/// Whether a rank stays in the library from an exchange's beginning to its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Blocking,
    Split,
}

/// Which elements travel.
#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    All,
    Changed,
    Listed,
    Runs,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Form {
    pub direction: Direction,
    pub pace: Pace,
    pub selection: Selection,
}

impl Form {
    fn code(self) -> u8 {
        self.direction as u8 | (self.pace as u8) << 1 | (self.selection as u8) << 2
    }

    /// Takes the sender's form off the end of a message.
    #[cold]
    fn confirm(self, sender: usize, message: &[u8]) -> Result<&[u8]> {
        let (&code, rest) = message.split_last().unwrap_or((&u8::MAX, &[]));
        let (theirs, ours) = (CallName(code), CallName(self.code()));
        ensure!(
            code == self.code(),
            Mismatch,
            "mismatched calls: rank {sender} called {theirs}, but this rank called {ours}"
        );
        Ok(rest)
    }
}

/// Under `GRAPHCOMM_CHECK` this has the exchange's form, with which every message then ends.
#[derive(Clone, Copy)]
pub struct Check(pub Option<Form>);

impl Check {
    /// Sends the `len` bytes that `fill` writes.
    #[inline(always)]
    pub fn pack(
        self,
        outlet: Outlet,
        len: usize,
        mut fill: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        outlet.pack(
            len + usize::from(self.0.is_some()),
            #[inline(always)]
            |room| {
                if let Some(form) = self.0 {
                    room[len] = form.code();
                }
                fill(&mut room[..len])
            },
        )
    }

    #[inline(always)]
    pub fn open(self, message: Piece<'_>) -> Result<&[u8]> {
        self.0.map_or(Ok(message.bytes), |form| form.confirm(message.source, message.bytes))
    }
}

/// The function that makes the exchange with this code.
struct CallName(u8);

impl fmt::Display for CallName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = usize::from(self.0);
        let direction = ["update", "reduce"][code & 1];
        let selection = ["", "_changed", "_listed", "v"][code >> 2 & 3];
        write!(formatter, "graphcomm_halo_{direction}{selection}{}", ["", "_begin"][code >> 1 & 1])
    }
}
