//! MPI's handles as numbers. They are pointers in some MPIs, and integers in others.

use std::ffi::c_int;

pub trait Handle: Copy {
    fn bits(self) -> usize;
}

impl Handle for c_int {
    #[inline(always)]
    fn bits(self) -> usize {
        self as u32 as usize
    }
}

impl<T> Handle for *mut T {
    #[inline(always)]
    fn bits(self) -> usize {
        self.addr()
    }
}

macro_rules! wrapped {
    ($($handle:ident),+) => {$(
        impl Handle for mpi_sys::$handle {
            #[inline(always)]
            fn bits(self) -> usize {
                self.0.bits()
            }
        }
    )+};
}
wrapped!(MPI_Comm, MPI_Datatype, MPI_Op);
