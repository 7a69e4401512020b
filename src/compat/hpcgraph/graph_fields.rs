//! A `dist_graph_t`'s arrays as Rust values, and back.
//!
//! Each unsafe method has the same contract: the arrays that it names are null or come from
//! `malloc`, with the lengths that the struct's sizes give.

use std::ptr::null_mut;

use super::structs::{dist_graph_t, graph_gen_data_t};
use crate::abi::pointers::{array, free};
use crate::error::Result;
use crate::graph::{Adjacency, Rows, View};
use crate::memory::into_malloced;

impl dist_graph_t {
    /// Makes this the graph that `ggi` describes, with no arrays yet, whatever it held.
    pub(super) fn reset(&mut self, ggi: &graph_gen_data_t) {
        (self.n, self.m, self.n_offset) = (ggi.n, ggi.m, ggi.n_offset);
        (self.max_degree_vert, self.max_out_degree, self.max_in_degree) = (0, 0, 0);
        (self.ghost_unmap, self.ghost_tasks) = (null_mut(), null_mut());
        self.map.reset();
    }

    /// Takes over a part that has no ghosts yet.
    pub(super) fn adopt_part(
        &mut self,
        owned_ids: Vec<u64>,
        outgoing: Adjacency,
        incoming: Adjacency,
    ) -> Result<()> {
        self.n_local = owned_ids.len() as u64;
        (self.n_ghost, self.n_total) = (0, self.n_local);
        self.m_local_out = outgoing.edges.len() as u64;
        self.m_local_in = incoming.edges.len() as u64;
        self.local_unmap = into_malloced(owned_ids)?;
        self.out_edges = into_malloced(outgoing.edges)?;
        self.out_degree_list = into_malloced(outgoing.offsets)?;
        self.in_edges = into_malloced(incoming.edges)?;
        self.in_degree_list = into_malloced(incoming.offsets)?;
        Ok(())
    }

    pub(super) fn adopt_ghosts(&mut self, ids: Vec<u64>, owners: Vec<u64>) -> Result<()> {
        self.n_ghost = ids.len() as u64;
        self.n_total = self.n_local + self.n_ghost;
        self.ghost_unmap = into_malloced(ids)?;
        self.ghost_tasks = into_malloced(owners)?;
        Ok(())
    }

    pub(super) unsafe fn free_part(&mut self) {
        let Self { out_edges, in_edges, out_degree_list, in_degree_list, local_unmap, .. } = self;
        // SAFETY: this file's contract.
        unsafe { free([out_edges, in_edges, out_degree_list, in_degree_list, local_unmap]) };
    }

    pub(super) unsafe fn free_ghosts(&mut self) {
        // SAFETY: this file's contract.
        unsafe { free([&mut self.ghost_unmap, &mut self.ghost_tasks]) };
    }

    pub(super) unsafe fn owned_ids<'a>(&self) -> Result<&'a [u64]> {
        // SAFETY: this file's contract.
        unsafe { array("g->local_unmap", self.local_unmap, self.n_local as usize) }
    }

    /// The ghosts' global ids, and their owners.
    pub(super) unsafe fn ghosts<'a>(&self) -> Result<(&'a [u64], &'a [u64])> {
        let len = self.n_ghost as usize;
        // SAFETY: this file's contract.
        unsafe {
            let ids = array("g->ghost_unmap", self.ghost_unmap, len)?;
            Ok((ids, array("g->ghost_tasks", self.ghost_tasks, len)?))
        }
    }

    /// The row offsets of the out-edges, and of the in-edges.
    pub(super) unsafe fn offsets<'a>(&self) -> Result<(&'a [u64], &'a [u64])> {
        let len = if self.n_local == 0 { 0 } else { self.n_local as usize + 1 };
        // SAFETY: this file's contract.
        unsafe {
            let outgoing = array("g->out_degree_list", self.out_degree_list, len)?;
            Ok((outgoing, array("g->in_degree_list", self.in_degree_list, len)?))
        }
    }

    pub(super) unsafe fn view<'a>(&self) -> Result<View<'a>> {
        // SAFETY: this file's contract.
        unsafe {
            let rows = |name, offsets: &'a [u64], edges: *mut u64| -> Result<Rows<'a>> {
                let len = offsets.last().map_or(0, |&end| end as usize);
                Ok(Rows { offsets, edges: array(name, edges, len)? })
            };
            let (out_offsets, in_offsets) = self.offsets()?;
            Ok(View {
                outgoing: rows("g->out_edges", out_offsets, self.out_edges)?,
                incoming: rows("g->in_edges", in_offsets, self.in_edges)?,
                owned_ids: self.owned_ids()?,
                ghost_ids: self.ghosts()?.0,
            })
        }
    }
}
