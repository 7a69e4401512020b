//! The MPI names of Rust's numbers, and of the operations that the library applies to them.

use bytemuck::Pod;
use mpi_sys as ffi;

use super::{Datatype, Op};
use crate::error::Result;

/// A number for which MPI has a predefined datatype of the same size.
pub trait Scalar: Pod {
    fn datatype() -> Result<Datatype>;
}

macro_rules! scalars {
    ($($rust:ty: $mpi:ident),+) => {$(
        impl Scalar for $rust {
            #[inline]
            fn datatype() -> Result<Datatype> {
                // SAFETY: a predefined datatype lasts as long as MPI does.
                unsafe { Datatype::from_raw(ffi::$mpi) }
            }
        }
    )+};
}
scalars!(u8: RSMPI_UINT8_T, u32: RSMPI_UINT32_T, u64: RSMPI_UINT64_T, f64: RSMPI_DOUBLE);

#[derive(Clone, Copy)]
pub enum ScalarOp {
    Min,
    Max,
    Sum,
}

impl ScalarOp {
    #[inline]
    pub fn op(self) -> Result<Op> {
        // SAFETY: a predefined operation lasts as long as MPI does.
        unsafe {
            Op::from_raw(match self {
                Self::Min => ffi::RSMPI_MIN,
                Self::Max => ffi::RSMPI_MAX,
                Self::Sum => ffi::RSMPI_SUM,
            })
        }
    }
}
