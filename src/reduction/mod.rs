//! An operation checked against a datatype, applied to packed elements.

mod kernel;
mod operator;
mod vectorised;

use crate::error::{Class, Result, ensure};
use crate::memory::Bytes;
use crate::mpi::{Builtin, Datatype, Kind, Op, Primitive, PrivateComm};
use kernel::Kernel;
use kernel::Visitor;
pub use operator::{KeptOperator, Operator};
pub use vectorised::Operands;
use vectorised::Scatter;

#[derive(Clone, Copy)]
enum Method {
    Ours(Kernel),
    /// A user's operation, or arithmetic on `long double`, which Rust lacks.
    Mpi(Op, Datatype),
    Replace,
}

/// Every slice given to it holds equally many packed bytes, a multiple of [`Self::grain`], at any
/// alignment. The left operand is the earlier one: that of the lower rank.
#[derive(Clone, Copy)]
pub struct Reduction {
    method: Method,
    pub is_commutative: bool,
}

impl Reduction {
    /// Takes what `MPI_Reduce` does, and built-in operations on types made of one predefined type.
    #[inline(always)]
    pub fn new(op: Op, datatype: &Datatype) -> Result<Self> {
        let Some(builtin) = op.builtin else {
            let is_commutative = op.is_commutative()?;
            return Ok(Self { method: Method::Mpi(op, *datatype), is_commutative });
        };
        let is_one_sided = matches!(builtin, Builtin::Replace | Builtin::NoOp);
        ensure!(!is_one_sided, Op, "{} is not a reduction", builtin.name());
        let method = match datatype.primitive()? {
            Some(primitive) => Method::of(op, builtin, primitive),
            None => (datatype.size == 0).then_some(Method::Replace),
        };
        let undefined =
            || Class::Op.because(format!("{} is not defined on this datatype", builtin.name()));
        Ok(Self { method: method.ok_or_else(undefined)?, is_commutative: true })
    }

    /// Also takes `MPI_REPLACE`, whose result is the right operand, on any datatype.
    #[inline]
    pub fn allowing_replace(op: Op, datatype: &Datatype) -> Result<Self> {
        if op.builtin == Some(Builtin::Replace) {
            return Ok(Self { method: Method::Replace, is_commutative: false });
        }
        Self::new(op, datatype)
    }

    /// Comes before any message, so that ranks that have nothing to combine fail with the others.
    #[inline]
    pub fn require_applicable(&self, comm: &PrivateComm) -> Result<()> {
        match &self.method {
            Method::Mpi(_, datatype) => datatype.require_committed(comm),
            _ => Ok(()),
        }
    }

    pub fn is_replace(&self) -> bool {
        matches!(self.method, Method::Replace)
    }

    /// The packed bytes of one operand. It divides the datatype's size.
    #[inline]
    pub fn grain(&self) -> usize {
        match &self.method {
            Method::Ours(kernel) => kernel.size,
            Method::Mpi(_, datatype) => datatype.size.max(1),
            Method::Replace => 1,
        }
    }

    /// `totals[indices[i]] = totals[indices[i]] op values[i]` for each operand in turn, and true,
    /// if the operation is one of our own.
    #[inline]
    pub fn scatter(&self, indices: &[u32], values: &[u8], totals: &mut Bytes) -> bool {
        let Method::Ours(kernel) = &self.method else { return false };
        kernel.visit(Scatter { indices, values, totals }).is_some()
    }

    /// `left = left op right`.
    #[inline]
    pub fn append(&self, comm: &PrivateComm, left: &mut Bytes, right: &Bytes) -> Result<()> {
        match &self.method {
            // MPI's result replaces the right operand, so swapping the two saves copies.
            Method::Mpi(op, datatype) if self.is_commutative && !left.is_empty() => {
                op.apply(comm, datatype, right, left)
            }
            _ => self.apply(comm, Operands::onto_left(left, right)),
        }
    }

    #[inline(always)]
    pub fn apply(&self, comm: &PrivateComm, operands: Operands) -> Result<()> {
        let Method::Ours(kernel) = &self.method else { return self.apply_other(comm, operands) };
        kernel.combine.run(operands);
        Ok(())
    }

    #[inline(never)]
    fn apply_other(&self, comm: &PrivateComm, operands: Operands) -> Result<()> {
        operands.in_place(|left, right| match &self.method {
            Method::Mpi(op, datatype) if !left.is_empty() => op.apply(comm, datatype, left, right),
            _ => Ok(()),
        })
    }
}

impl Method {
    #[inline(always)]
    fn of(op: Op, builtin: Builtin, Primitive { kind, datatype }: Primitive) -> Option<Self> {
        use Builtin::{Max, MaxLoc, Min, MinLoc, Prod, Sum};
        if let Some(kernel) = Kernel::new(builtin, kind, datatype.size) {
            return Some(Self::Ours(kernel));
        }
        match (kind, builtin) {
            (Kind::LongDouble, Sum | Prod | Max | Min)
            | (Kind::LongDoubleComplex, Sum | Prod)
            | (Kind::LongDoubleAndInt, MaxLoc | MinLoc) => Some(Self::Mpi(op, datatype)),
            _ => None,
        }
    }
}

/// Whether MPI's own reduction, in any order, gives the bits that ours does. Some MPIs compare
/// unsigned integers as signed ones, and some let the sums of short ones saturate.
#[inline]
pub fn is_reproducible(op: Op, datatype: &Datatype) -> Result<bool> {
    use Builtin::{Max, Min, Prod, Sum};
    let Some(builtin) = op.builtin else { return Ok(false) };
    Ok(datatype.primitive()?.is_some_and(|primitive| match (primitive.kind, builtin) {
        (Kind::Unsigned, Max | Min) => false,
        (Kind::Signed | Kind::Unsigned, Sum | Prod) => primitive.datatype.size >= 4,
        (Kind::Signed | Kind::Unsigned | Kind::Logical | Kind::Byte | Kind::IntegerAndInt, _) => {
            true
        }
        _ => false,
    }))
}
