//! HPCGraph's `io_pp` module: loading edges and sending them to their owners.

use std::ffi::{c_char, c_int};
use std::ops::Range;

use super::job::{self, collective, timed};
use super::origin::{self, naming_file};
use super::program;
use super::structs::{graph_gen_data_t, mpi_data_t};
use crate::abi::pointers::{array, blank, free, object, path};
use crate::comm::Context;
use crate::error::Result;
use crate::graph::distribute::redistribute::Redistribution;
use crate::graph::load::{self, IdWidth};
use crate::graph::{Edge, End, Need, Owners, block_of};
use crate::memory::into_malloced;

impl graph_gen_data_t {
    pub(super) fn block(&self) -> Range<u64> {
        self.n_offset..self.n_offset.saturating_add(self.n_local)
    }

    /// # Safety
    /// `gen_edges` holds `len` edges.
    unsafe fn redistributed(&self, context: &Context, len: u64, end: End) -> Result<Vec<Edge>> {
        // SAFETY: the caller's contract.
        let edges = unsafe { array("gen_edges", self.gen_edges.cast(), len as usize) }?;
        // A program may set its block only later, as HPCGraph's exchanges go by `n` alone.
        let (owners, block) = &match Owners::gather(context, self.n, self.block())? {
            Some(owners) => (owners, self.block()),
            None => (
                Owners::standard(self.n, context.size()),
                block_of(self.n, context.size(), context.rank()),
            ),
        };
        Need::vertices(block.end - block.start).foresee(context)?;
        let threads = &program::threads()?;
        let redistribution = Redistribution { context, threads, owners, end };
        redistribution.run(edges).map_err(naming_file(self.n, self.m))
    }
}

/// # Safety
/// `filename` is a C string, and `ggi` has room for its struct.
unsafe fn load(
    context: &Context,
    filename: *const c_char,
    ggi: *mut graph_gen_data_t,
    width: IdWidth,
) -> Result<c_int> {
    // SAFETY: the caller's contract.
    let (path, ggi) = unsafe { (path("filename", filename)?, blank("ggi", ggi)?) };
    timed(|| {
        let reporter: load::Reporter = |news| job::say(news);
        let reporter = program::is_verbose().then_some(reporter);
        let loaded = load::load(context, &program::threads()?, path, width, reporter)?;
        *ggi = graph_gen_data_t {
            n: loaded.vertices,
            m: loaded.total_edges,
            n_local: loaded.block.end - loaded.block.start,
            n_offset: loaded.block.start,
            m_local_read: loaded.edges.len() as u64,
            m_local_out: 0,
            m_local_in: 0,
            gen_edges: into_malloced(loaded.edges)?.cast(),
            gen_edges_rev: std::ptr::null_mut(),
        };
        origin::remember(path, ggi.n, ggi.m);
        Ok(format!("read {} edges,", ggi.m_local_read))
    })?;
    if program::is_verbose() {
        job::say(format_args!("n {}, n_offset {}, n_local {}", ggi.n, ggi.n_offset, ggi.n_local));
    }
    Ok(0)
}

/// Collective. Loads this rank's share of a text file, or of a binary one with 32-bit ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_load_graph_edges_32(
    filename: *const c_char,
    ggi: *mut graph_gen_data_t,
) -> c_int {
    // SAFETY: the caller passes a C string and room for the struct.
    collective("load_graph_edges_32", |context| unsafe {
        load(context, filename, ggi, IdWidth::Bits32)
    })
}

/// Collective. Loads this rank's share of a text file, or of a binary one with 64-bit ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_load_graph_edges_64(
    filename: *const c_char,
    ggi: *mut graph_gen_data_t,
) -> c_int {
    // SAFETY: the caller passes a C string and room for the struct.
    collective("load_graph_edges_64", |context| unsafe {
        load(context, filename, ggi, IdWidth::Bits64)
    })
}

/// Collective. Replaces `gen_edges` with the edges whose source this rank owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_exchange_out_edges(
    ggi: *mut graph_gen_data_t,
    _comm: *mut mpi_data_t,
) -> c_int {
    collective("exchange_out_edges", |context| {
        // SAFETY: the caller's `gen_edges` is from `malloc`, and holds `m_local_read` edges.
        timed(|| unsafe {
            let ggi = object("ggi", ggi)?;
            let edges = ggi.redistributed(context, ggi.m_local_read, End::Source)?;
            free([&mut ggi.gen_edges]);
            ggi.m_local_out = edges.len() as u64;
            ggi.gen_edges = into_malloced(edges)?.cast();
            Ok(format!("exchange_out_edges() m_local_out {},", ggi.m_local_out))
        })
    })
}

/// Collective, after `exchange_out_edges`. Fills `gen_edges_rev` with the edges whose target this
/// rank owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_hpc_exchange_in_edges(
    ggi: *mut graph_gen_data_t,
    _comm: *mut mpi_data_t,
) -> c_int {
    collective("exchange_in_edges", |context| {
        // SAFETY: the caller's `gen_edges` holds `m_local_out` edges.
        timed(|| unsafe {
            let ggi = object("ggi", ggi)?;
            let edges = ggi.redistributed(context, ggi.m_local_out, End::Target)?;
            ggi.m_local_in = edges.len() as u64;
            ggi.gen_edges_rev = into_malloced(edges)?.cast();
            Ok(format!("exchange_in_edges() m_local_in {},", ggi.m_local_in))
        })
    })
}
