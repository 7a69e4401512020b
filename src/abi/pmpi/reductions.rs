//! `MPI_Allreduce` and `MPI_Reduce`.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use super::graphcomm_detail_next;
use super::serve::{Checked, OrPass, Ready, serve, succeeded};
use super::sides::takeable_bytes;
use crate::abi::collectives::chosen::{graphcomm_allreduce, graphcomm_reduce};
use crate::abi::pointers;
use crate::error::Result;
use crate::memory::Loan;
use crate::mpi::{
    Builtin, Datatype, Elements, MPI_Comm, MPI_Datatype, MPI_Op, Op, Tolerance, is_in_place,
};
use crate::preload::{Account, Collective, Reason, Rounding, Shape};
use crate::reduction::{Reduction, is_reproducible};

/// The program's arguments. Without a root, every rank gets the result.
#[derive(Clone, Copy)]
struct Arguments {
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: i64,
    datatype: MPI_Datatype,
    op: MPI_Op,
    root: Option<c_int>,
}

struct Reducing {
    arguments: Arguments,
    shape: Shape,
    /// A copy of this rank's operand, which MPI's call has overwritten.
    kept: Option<Loan>,
}

/// How an operation on a datatype rounds, and the size of that datatype.
type Found = (Rounding, usize);

thread_local! {
    /// Of the last predefined datatype and operation, whose meaning never changes.
    static LAST_OPERATION: Cell<Option<((MPI_Datatype, MPI_Op), Found)>> = const { Cell::new(None) };
}

impl Arguments {
    #[inline(always)]
    fn call(&self) -> Collective {
        if self.root.is_some() { Collective::Reduce } else { Collective::Allreduce }
    }

    /// # Safety
    /// The handles are null or valid.
    #[inline(never)]
    unsafe fn look_up(self) -> OrPass<Found> {
        // SAFETY: the same terms.
        let (datatype, op) =
            unsafe { (Datatype::from_raw(self.datatype)?, Op::from_raw(self.op)?) };
        // A program's own operation may need its operands cut as MPI cuts them.
        let builtin = op.builtin.filter(|_| Reduction::new(op, &datatype).is_ok());
        let rounding = match builtin.ok_or(Reason::Operation)? {
            _ if is_reproducible(op, &datatype)? => Rounding::None,
            Builtin::Sum => Rounding::OfSum,
            _ => Rounding::OfOther,
        };
        if Datatype::predefined(self.datatype).is_some() {
            LAST_OPERATION.set(Some(((self.datatype, self.op), (rounding, datatype.size))));
        }
        Ok((rounding, datatype.size))
    }

    /// This rank's operand, if the buffers that it uses are right.
    ///
    /// # Safety
    /// As for [`Self::check`], and the count is not negative.
    #[inline(never)]
    unsafe fn operand<'a>(self, gets_result: bool) -> Result<Elements<'a>> {
        // SAFETY: the datatype is null or valid.
        let datatype = unsafe { Datatype::from_raw(self.datatype) }?;
        // SAFETY: each buffer that this rank uses is null or holds the elements.
        let elements = |buffer| unsafe { Elements::new(buffer, self.count as usize, datatype) };
        let results = gets_result.then(|| elements(self.recvbuf.cast_const())).transpose()?;
        results.filter(|_| is_in_place(self.sendbuf)).map_or_else(|| elements(self.sendbuf), Ok)
    }

    /// # Safety
    /// The arguments are as MPI requires, except that anything may be null.
    #[inline(always)]
    unsafe fn check(self, account: &Account) -> OrPass<Reducing> {
        let Self { sendbuf, recvbuf, root, .. } = self;
        let (rounding, size) = match LAST_OPERATION.get() {
            Some((handles, found)) if handles == (self.datatype, self.op) => found,
            // SAFETY: the handles are null or valid.
            _ => unsafe { self.look_up() }?,
        };
        let count = pointers::count("count", self.count)?;
        let bytes = takeable_bytes(count, size)?;
        let gets_result = root.is_none_or(|root| root as usize == account.rank);
        if root.is_some_and(|root| root as usize >= account.size) {
            return Err(Reason::Arguments);
        }
        if gets_result && sendbuf == recvbuf && !sendbuf.is_null() {
            let mpi = Tolerance::of_this_mpi();
            // Open MPI overlooks it in an allreduce of one element.
            if mpi.refuses_any_alias
                || (mpi.refuses_aliased_reduce && (root.is_some() || count > 1))
            {
                return Err(Reason::Arguments);
            }
        }
        let is_ordinary = |buffer: *const c_void| !buffer.is_null() && !is_in_place(buffer);
        let has_operand = is_ordinary(sendbuf) || (gets_result && is_in_place(sendbuf));
        if !has_operand || (gets_result && !is_ordinary(recvbuf)) {
            // SAFETY: the same terms.
            unsafe { self.operand(gets_result) }?;
        }
        let shape =
            Shape { call: self.call(), bytes: Some(bytes), synchronises: root.is_none(), rounding };
        Ok(Reducing { arguments: self, shape, kept: None })
    }

    /// # Safety
    /// As for the exports below.
    #[inline(always)]
    unsafe fn serve(self, next: *const graphcomm_detail_next, comm: MPI_Comm) -> c_int {
        // SAFETY: `next` is the loader's record of this call, whose arguments these are.
        unsafe {
            serve(
                next,
                self.call(),
                comm,
                #[inline(always)]
                move |account| self.check(account),
            )
        }
    }
}

impl Checked for Reducing {
    #[inline(always)]
    fn shape(&self) -> Shape {
        self.shape
    }

    fn keep_input(&mut self) -> Result<bool> {
        // SAFETY: the arguments were checked. Only an allreduce brings a set-up.
        let own = unsafe { self.arguments.operand(true) }?;
        let Some(own) = own.as_bytes().filter(|_| self.shape.rounding != Rounding::None) else {
            return Ok(false);
        };
        own.copy_to(self.kept.insert(Loan::new(own.len())?));
        Ok(true)
    }

    #[inline(always)]
    fn take(&mut self, on: Ready) -> Result<OrPass<()>> {
        let Arguments { sendbuf, recvbuf, count, datatype, op, root } = self.arguments;
        let sendbuf = self.kept.as_ref().map_or(sendbuf, |kept| kept.as_ptr().cast());
        let (count, comm) = (count as c_int, on.comm.raw());
        // SAFETY: these are the program's own arguments, or a copy of its input.
        let code = unsafe {
            match root {
                Some(root) => graphcomm_reduce(sendbuf, recvbuf, count, datatype, op, root, comm),
                None => graphcomm_allreduce(sendbuf, recvbuf, count, datatype, op, comm),
            }
        };
        succeeded(code).map(Ok)
    }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Allreduce` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_allreduce(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    op: MPI_Op,
    comm: MPI_Comm,
) -> c_int {
    let arguments = Arguments { sendbuf, recvbuf, count: count.into(), datatype, op, root: None };
    // SAFETY: MPI asks the same of the arguments.
    unsafe { arguments.serve(next, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Allreduce_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_allreduce_c(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: i64,
    datatype: MPI_Datatype,
    op: MPI_Op,
    comm: MPI_Comm,
) -> c_int {
    let arguments = Arguments { sendbuf, recvbuf, count, datatype, op, root: None };
    // SAFETY: MPI asks the same of the arguments.
    unsafe { arguments.serve(next, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Reduce` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_reduce(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    op: MPI_Op,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    let arguments =
        Arguments { sendbuf, recvbuf, count: count.into(), datatype, op, root: Some(root) };
    // SAFETY: MPI asks the same of the arguments.
    unsafe { arguments.serve(next, comm) }
}

/// # Safety
/// `next` is the loader's record of an `MPI_Reduce_c` with these arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_detail_reduce_c(
    next: *const graphcomm_detail_next,
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: i64,
    datatype: MPI_Datatype,
    op: MPI_Op,
    root: c_int,
    comm: MPI_Comm,
) -> c_int {
    let arguments = Arguments { sendbuf, recvbuf, count, datatype, op, root: Some(root) };
    // SAFETY: MPI asks the same of the arguments.
    unsafe { arguments.serve(next, comm) }
}
