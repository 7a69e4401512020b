//! The arguments and results that all forms of `graphcomm_build_two_sided` share.

use std::ffi::{c_int, c_void};
use std::sync::Arc;

use super::options::{self, CallerOptions, Output, Vouched, clear};
use crate::abi::boundary;
use crate::abi::pointers::{array, count, output};
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::memory;
use crate::mpi::{Comm, Datatype, Elements, ElementsMut, MPI_Comm, MPI_Datatype, SUCCESS};
use crate::two_sided::records::{self, Outgoing, Received, RecordType};

/// Each unsafe method has the same contract: the pointers are as `graphcomm_build_two_sided` asks.
pub(super) struct RecordArguments {
    pub comm: MPI_Comm,
    pub count: c_int,
    pub datatype: MPI_Datatype,
    pub nto: c_int,
    pub toranks: *const c_int,
    pub todata: *const c_void,
    pub nfrom: *mut c_int,
    pub fromranks: *mut *mut c_int,
    pub fromdata: *mut c_void,
    pub options: *const CallerOptions,
}

/// The records that arrived, as the caller will get them.
pub(super) struct Results<'o> {
    pub len: usize,
    pub sources: Output<'o, c_int>,
    pub records: Output<'o, u8>,
}

impl RecordArguments {
    /// The form without callbacks.
    #[inline]
    pub unsafe fn build(&self, name: &'static str) -> c_int {
        // SAFETY: the type's contract.
        unsafe {
            self.run(name, |comm, context, options, outgoing| {
                let algorithm = options.discovery(&context, &comm)?;
                let incoming = records::exchange(&context, algorithm, 0, outgoing.clone())??;
                self.hand_over(Results::new(&context, options, outgoing?.shape, incoming)?);
                Ok(())
            })
        }
    }

    /// Gives `body` the checked arguments, or what is wrong with them for it to tell the other
    /// ranks. After a failure the outputs are empty.
    #[inline]
    pub unsafe fn run(
        &self,
        name: &'static str,
        body: impl FnOnce(Comm, Arc<Context>, &Vouched, Result<&Outgoing>) -> Result<()>,
    ) -> c_int {
        let code = boundary::call(name, |call| {
            // SAFETY: the type's contract.
            let (comm, (options, soundness)) =
                unsafe { (Comm::from_raw(self.comm)?, options::read(self.options)) };
            // SAFETY: the type's contract.
            let outgoing = soundness.and_then(|()| unsafe { self.outgoing() });
            let context = call.context(&comm, &[("the algorithm", options.algorithm.into())])?;
            // Ours, as a callback or the allocator may free the communicator that keeps it.
            let context = Arc::clone(context);
            body(comm, context, &options, outgoing.as_ref().map_err(Clone::clone))
        });
        if code != SUCCESS {
            // SAFETY: as above.
            unsafe {
                clear(self.nfrom);
                clear(self.fromranks);
                clear(self.fromdata.cast::<*mut u8>());
            }
        }
        code
    }

    #[inline]
    unsafe fn outgoing(&self) -> Result<Outgoing<'_>> {
        let (each, nto) = (count("count", self.count)?, count("nto", self.nto)?);
        // SAFETY: the type's contract.
        unsafe {
            output("nfrom", self.nfrom)?;
            output("fromranks", self.fromranks)?;
            let shape = RecordType::new(each, Datatype::from_raw(self.datatype)?)?;
            let targets = array("toranks", self.toranks, nto)?;
            if self.todata.is_null() && nto * each > 0 && shape.datatype.size > 0 {
                return Err(Class::Buffer.because("todata is null"));
            }
            let records = Elements::new(self.todata, nto * each, shape.datatype)?;
            Ok(Outgoing { shape, targets, records })
        }
    }

    /// For arguments that `outgoing` accepted.
    #[inline]
    pub unsafe fn hand_over(&self, results: Results) {
        // SAFETY: the first two are not null, and all are writable by the type's contract.
        unsafe {
            self.nfrom.write(results.len as c_int);
            results.sources.hand_over(self.fromranks);
            results.records.hand_over(self.fromdata.cast());
        }
    }
}

impl<'o> Results<'o> {
    #[inline]
    pub fn new(
        context: &Context,
        options: &'o Vouched,
        shape: RecordType,
        incoming: Received,
    ) -> Result<Self> {
        let Received { sources, packed: mut records } = incoming;
        let len = sources.len();
        if !shape.datatype.dense {
            let mut spread = memory::zeroed::<u8>(len.saturating_mul(shape.stride()))?;
            // SAFETY: a shape's data lies within its stride, and there is one for each record.
            unsafe {
                ElementsMut::new(spread.as_mut_ptr().cast(), len * shape.count, shape.datatype)
            }?
            .unpack(&context.comm, &records)?;
            records = spread;
        }
        Ok(Self { len, sources: options.block(sources)?, records: options.block(records)? })
    }
}
