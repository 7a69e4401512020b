//! What a schedule's reductions call.

use super::vectorised::Loop;
use super::{Method, Operands, Reduction};
use crate::error::Result;
use crate::link::PIECE_GRAIN;

#[derive(Clone, Copy)]
enum Function<'a> {
    Ours(Loop),
    Other(&'a dyn Fn(Operands) -> Result<()>),
}

#[derive(Clone, Copy)]
pub struct Operator<'a> {
    function: Function<'a>,
    /// Whether every piece of a long message holds whole operands.
    pub takes_pieces: bool,
}

/// An operator that borrows nothing, and so may be kept with a schedule. The default is for
/// collectives that only move data.
#[derive(Clone, Copy, Default)]
pub struct KeptOperator(Option<(Loop, bool)>);

impl<'a> Operator<'a> {
    pub const NONE: Self = Self { function: Function::Other(&|_| Ok(())), takes_pieces: true };

    /// For operands of `grain` bytes.
    #[inline(always)]
    pub fn new(function: &'a dyn Fn(Operands) -> Result<()>, grain: usize) -> Self {
        Self {
            function: Function::Other(function),
            takes_pieces: PIECE_GRAIN.is_multiple_of(grain),
        }
    }

    #[inline(always)]
    pub fn apply(&self, operands: Operands) -> Result<()> {
        match self.function {
            Function::Ours(own_loop) => own_loop.run(operands),
            Function::Other(function) => function(operands)?,
        }
        Ok(())
    }
}

impl KeptOperator {
    /// If the operation is one of our own loops.
    pub fn of(reduction: &Reduction) -> Option<Self> {
        let Method::Ours(kernel) = reduction.method else { return None };
        Some(Self(Some((kernel.combine, PIECE_GRAIN.is_multiple_of(kernel.size)))))
    }

    #[inline(always)]
    pub fn get(self) -> Operator<'static> {
        self.0.map_or(Operator::NONE, |(own_loop, takes_pieces)| Operator {
            function: Function::Ours(own_loop),
            takes_pieces,
        })
    }
}
