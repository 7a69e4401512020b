//! The graph calls' arguments as Rust values.

use std::borrow::Cow;
use std::ffi::{c_char, c_int, c_uint, c_void};

use super::structs::*;
use crate::abi::pointers::{array, count, shared};
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::graph::build::{EdgeSupply, Input, Options};
use crate::graph::write::{Printer, append_float, print_float};
use crate::graph::{Merge, Tidying};
use crate::memory::{self, Bytes};
use crate::mpi::{Datatype, Elements, Kind};

/// Collective. Only whether to show progress may differ between ranks.
pub(super) fn options(context: &Context, bits: c_uint) -> Result<Options> {
    let bits = bits & !GRAPHCOMM_GRAPH_PROGRESS;
    let [all, any] = context.allreduce([bits; 2], |a, b| [a[0] & b[0], a[1] | b[1]])?;
    ensure!(all == any, Arg, "the ranks' options differ in the bits {:#x}", all ^ any);
    let unknown = bits & !(2 * GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY - 1);
    ensure!(unknown == 0, Arg, "the options have the unknown bits {unknown:#x}");
    let has = |bit| bits & bit != 0;
    let (min, sum) = (has(GRAPHCOMM_GRAPH_MERGE_MIN), has(GRAPHCOMM_GRAPH_MERGE_SUM));
    ensure!(!(min && sum), Arg, "the options have both MERGE_MIN and MERGE_SUM");
    let merge = min.then_some(Merge::Min).or(sum.then_some(Merge::Sum));
    Ok(Options {
        is_undirected: has(GRAPHCOMM_GRAPH_UNDIRECTED),
        has_in_edges: has(GRAPHCOMM_GRAPH_IN_EDGES),
        drops_loops: has(GRAPHCOMM_GRAPH_DROP_LOOPS),
        tidying: Tidying { sorts: has(GRAPHCOMM_GRAPH_SORTED), merge },
    })
}

/// # Safety
/// `edges` is null, or its arrays are null or have the lengths that it gives, for `'a`.
pub(super) unsafe fn input<'a>(edges: *const graphcomm_edges) -> Result<Input<'a>> {
    // SAFETY: the caller's contract.
    unsafe {
        let given = shared("edges", edges)?;
        let len = count("n_edges", given.n_edges)?;
        let sources = array("source", given.source, len)?;
        let targets = array("target", given.target, len)?;
        let weights = (!given.weight.is_null()).then(|| array("weight", given.weight, len));
        let weights = weights.transpose()?;
        if let Some(at) = weights.and_then(|all| all.iter().position(|weight| weight.is_nan())) {
            let (source, target) = (sources[at], targets[at]);
            return Err(Class::Arg.because(format!("the weight of {source} -> {target} is NaN")));
        }
        Ok(Input {
            edges: EdgeSupply::Lent { sources, targets },
            weights: weights.map(Cow::Borrowed),
            vertices: array("vertex", given.vertex, count("n_vertices", given.n_vertices)?)?.into(),
            is_symmetric: false,
        })
    }
}

/// The elements' packed form, in `spare` if their memory is not that already.
pub(super) fn packed<'a>(
    context: &Context,
    elements: Elements<'a>,
    spare: &'a mut Vec<u8>,
) -> Result<&'a Bytes> {
    elements.datatype().require_packable(&context.comm)?;
    if let Some(bytes) = elements.as_bytes() {
        return Ok(bytes);
    }
    *spare = memory::zeroed(elements.packed_len())?;
    elements.pack(&context.comm, spare)?;
    Ok(Bytes::of(spare))
}

pub(super) fn printer(datatype: &Datatype) -> Result<Printer> {
    let primitive = datatype.primitive()?.filter(|it| it.datatype.size == datatype.size);
    Ok(match (primitive.map(|it| it.kind), datatype.size) {
        (Some(Kind::Signed), 1) => Printer::integer::<i8>(),
        (Some(Kind::Signed), 2) => Printer::integer::<i16>(),
        (Some(Kind::Signed), 4) => Printer::integer::<i32>(),
        (Some(Kind::Signed), 8) => Printer::integer::<i64>(),
        (Some(Kind::Unsigned), 1) => Printer::integer::<u8>(),
        (Some(Kind::Unsigned), 2) => Printer::integer::<u16>(),
        (Some(Kind::Unsigned), 4) => Printer::integer::<u32>(),
        (Some(Kind::Unsigned), 8) => Printer::integer::<u64>(),
        (Some(Kind::Real), 4) => Printer::new(print_float::<f32>),
        (Some(Kind::Real), 8) => Printer::new(print_float::<f64>),
        (Some(Kind::LongDouble), _) => Printer::new(print_long_double),
        _ => {
            return Err(
                Class::Type.because("the datatype is not one integer or floating-point number")
            );
        }
    })
}

fn print_long_double(bytes: &[u8], text: &mut Vec<u8>) {
    unsafe extern "C" {
        fn graphcomm_print_long_double(
            bytes: *const c_void,
            text: *mut c_char,
            room: usize,
        ) -> c_int;
    }
    let mut digits = [0u8; 64];
    // SAFETY: `printer` chose this for elements that are long doubles, and the room is as given.
    let len = unsafe {
        graphcomm_print_long_double(bytes.as_ptr().cast(), digits.as_mut_ptr().cast(), digits.len())
    };
    append_float(&digits[..len as usize], text);
}
