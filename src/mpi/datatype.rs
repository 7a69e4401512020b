//! The user's datatypes: how large they are, and whether they are plain bytes.

use std::sync::OnceLock;

use mpi_sys as ffi;

use super::shim::Envelope;
use super::{check, require_running, shim};
use crate::error::{Result, ensure};

/// Keeps the usual recipes off the heap: every call reads its datatype anew.
type Few<T> = smallvec::SmallVec<[T; 8]>;

/// A datatype that the user owns. Its measures can only be read, as unsafe code relies on them.
#[derive(Clone, Copy)]
pub struct Datatype {
    raw: ffi::MPI_Datatype,
    measures: Measures,
}

impl std::ops::Deref for Datatype {
    type Target = Measures;

    #[inline(always)]
    fn deref(&self) -> &Measures {
        &self.measures
    }
}

/// In bytes.
#[derive(Clone, Copy)]
pub struct Measures {
    /// The data in one element, without gaps.
    pub size: usize,
    pub lower_bound: isize,
    /// The distance from one element to the next.
    pub extent: isize,
    /// Where an element's first byte of data is, from its address.
    pub true_lower_bound: isize,
    pub true_extent: usize,
    /// An array of it in memory is already its packed form.
    pub dense: bool,
}

/// Predefined datatypes never change, and asking MPI about one takes as long as a short message.
static PREDEFINED: [Measured; 72] = [const { Measured(OnceLock::new()) }; 72];

struct Measured(OnceLock<Datatype>);

// SAFETY: a handle belongs to no thread.
unsafe impl Sync for Measured {}

impl Datatype {
    /// # Safety
    /// `raw` is null, or a datatype that outlives the result.
    #[inline(always)]
    pub unsafe fn from_raw(raw: ffi::MPI_Datatype) -> Result<Self> {
        require_running()?;
        // SAFETY: a constant, and a handle is a pointer or an integer.
        let is_null = unsafe { raw == ffi::RSMPI_DATATYPE_NULL || raw == std::mem::zeroed() };
        ensure!(!is_null, Type, "the datatype is null");
        let Some(Measured(known)) = PREDEFINED.get(shim::position(raw) as usize) else {
            return Self::measure(raw);
        };
        if let Some(datatype) = known.get() {
            return Ok(*datatype);
        }
        Self::measure(raw).inspect(|&datatype| _ = known.set(datatype))
    }

    /// A predefined datatype that an earlier call has used. `raw` may be any value.
    #[inline(always)]
    pub fn predefined(raw: ffi::MPI_Datatype) -> Option<&'static Self> {
        PREDEFINED.get(shim::position(raw) as usize)?.0.get()
    }

    /// `raw` is valid.
    #[inline(never)]
    fn measure(raw: ffi::MPI_Datatype) -> Result<Self> {
        let (mut size, mut lower_bound, mut extent, mut true_lower_bound, mut true_extent) =
            (0, 0, 0, 0, 0);
        // SAFETY: the datatype is valid.
        unsafe {
            check(ffi::MPI_Type_size_x(raw, &mut size))?;
            check(ffi::MPI_Type_get_extent_x(raw, &mut lower_bound, &mut extent))?;
            check(ffi::MPI_Type_get_true_extent_x(raw, &mut true_lower_bound, &mut true_extent))?;
        }
        let measures = Measures {
            size: size as usize,
            lower_bound: lower_bound as isize,
            extent: extent as isize,
            true_lower_bound: true_lower_bound as isize,
            true_extent: true_extent as usize,
            dense: false,
        };
        let mut datatype = Self { raw, measures };
        datatype.measures.dense = size == extent
            && size == true_extent
            && true_lower_bound == 0
            && datatype.is_in_order()?;
        Ok(datatype)
    }

    pub fn raw(&self) -> ffi::MPI_Datatype {
        self.raw
    }

    /// A type without gaps may still list its bytes in another order, so its recipe decides.
    fn is_in_order(&self) -> Result<bool> {
        let envelope = Envelope::of(self.raw)?;
        if envelope.datatypes == 0 {
            return Ok(true);
        }
        let keeps_order = [shim::COMBINER_DUP, shim::COMBINER_CONTIGUOUS, shim::COMBINER_RESIZED];
        if !keeps_order.contains(&envelope.combiner) {
            return Ok(false);
        }
        self.all_parts(|part| Ok(part.dense))
    }

    /// Whether `holds` is true of each type that this derived one was built from.
    pub(super) fn all_parts(&self, mut holds: impl FnMut(Self) -> Result<bool>) -> Result<bool> {
        let envelope = Envelope::of(self.raw)?;
        let Envelope { integers, addresses, large_counts, datatypes, .. } = envelope;
        let mut numbers = Few::from_elem(0, (integers + addresses + large_counts) as usize);
        let mut parts = Few::from_elem(self.raw, datatypes as usize);
        // SAFETY: the arrays have the lengths that the envelope gave.
        check(unsafe {
            shim::contents(self.raw, &envelope, numbers.as_mut_ptr(), parts.as_mut_ptr())
        })?;
        let mut verdict = Ok(true);
        for mut part in parts {
            if let Ok(true) = verdict {
                // SAFETY: the part lives until the lines below.
                verdict = unsafe { Self::from_raw(part) }.and_then(&mut holds);
            }
            // Types from `MPI_Type_create_f90_*` are not named, yet predefined: they have no parts.
            if Envelope::of(part)?.datatypes > 0 {
                // SAFETY: MPI gave us our own reference to a derived part.
                check(unsafe { ffi::MPI_Type_free(&mut part) })?;
            }
        }
        verdict
    }
}

impl Envelope {
    fn of(raw: ffi::MPI_Datatype) -> Result<Self> {
        let mut envelope = Self::default();
        // SAFETY: callers in this file pass valid datatypes.
        check(unsafe { shim::envelope(raw, &mut envelope) })?;
        Ok(envelope)
    }
}
