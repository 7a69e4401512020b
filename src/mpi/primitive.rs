//! The predefined type that a datatype consists of.

use super::{Datatype, shim};
use crate::error::Result;

/// The groups of predefined types that reduce alike. A type's size tells the rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Real,
    Complex,
    Logical,
    Byte,
    IntegerAndInt,
    RealAndInt,
    TwoReals,
    LongDouble,
    LongDoubleComplex,
    LongDoubleAndInt,
    Other,
}

/// In the order of `predefined.c`.
const KINDS: [Kind; 13] = [
    Kind::Signed,
    Kind::Unsigned,
    Kind::Real,
    Kind::Complex,
    Kind::Logical,
    Kind::Byte,
    Kind::IntegerAndInt,
    Kind::RealAndInt,
    Kind::TwoReals,
    Kind::LongDouble,
    Kind::LongDoubleComplex,
    Kind::LongDoubleAndInt,
    Kind::Other,
];

#[derive(Clone, Copy)]
pub struct Primitive {
    pub kind: Kind,
    pub datatype: Datatype,
}

impl Datatype {
    /// The type of which the packed form is an array, unless it mixes several or is empty.
    #[inline(always)]
    pub fn primitive(&self) -> Result<Option<Primitive>> {
        // SAFETY: the datatype is valid.
        match usize::try_from(unsafe { shim::kind(self.raw()) }) {
            Ok(position) => Ok(Some(Primitive { kind: KINDS[position], datatype: *self })),
            Err(_) => self.common_primitive(),
        }
    }

    fn common_primitive(&self) -> Result<Option<Primitive>> {
        let mut first = None;
        let is_uniform = self.all_parts(|part| {
            let Some(primitive) = part.primitive()? else { return Ok(part.size == 0) };
            let first = first.get_or_insert(primitive);
            Ok(first.kind == primitive.kind && first.datatype.size == primitive.datatype.size)
        })?;
        Ok(first.filter(|_| is_uniform))
    }
}
