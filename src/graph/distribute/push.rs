//! Sends values to the owners of their vertices, who fold them into their own.

use crate::error::{Result, ensure};
use crate::graph::Graph;
use crate::graph::distribute::inquiry::{Inquiry, extremes, pick};
use crate::graph::labels::distinct::Distinct;
use crate::memory::{self, Bytes};
use crate::mpi::PrivateComm;
use crate::reduction::Reduction;

/// The values that have come to a rank, by sender. Each sender names a vertex at most once.
pub struct Pushed {
    vertices: Vec<u32>,
    values: Vec<u8>,
    width: usize,
}

impl Graph {
    /// Collective. `values` has `width` packed bytes for each id. Those of one id are folded in
    /// their order, and then travel once.
    pub fn push(
        &self,
        reduction: &Reduction,
        width: usize,
        ids: &[u64],
        values: &Bytes,
    ) -> Result<Pushed> {
        let context = &*self.context;
        let [least, most] = extremes(context, width as u64)?;
        ensure!(least == most, Type, "the ranks' datatypes differ: {least} and {most} bytes");
        let (distinct, combined) =
            context.agree(combine(&context.comm, reduction, width, ids, values))?;
        let owners = self.owners_away_from_home(&distinct)?;
        let owner_of = |at, id| self.owner_among(owners.as_deref(), at, id);
        let (inquiry, mut arrived) = Inquiry::send(context, &distinct, owner_of)?;
        let vertices = self.find_owned(&mut arrived);
        let vertices = vertices.and_then(|()| memory::collect(arrived.iter().map(|&v| v as u32)));
        let vertices = context.agree(vertices)?;
        Ok(Pushed { vertices, values: inquiry.follow_with(&combined, width)?, width })
    }
}

impl Pushed {
    /// Local. `owned` has the packed value of each owned vertex.
    pub fn fold_into(
        &self,
        comm: &PrivateComm,
        reduction: &Reduction,
        owned: &mut Bytes,
    ) -> Result<()> {
        fold(comm, reduction, self.width, &self.vertices, &self.values, owned)
    }
}

/// The distinct ids, and the folded value of each.
fn combine(
    comm: &PrivateComm,
    reduction: &Reduction,
    width: usize,
    ids: &[u64],
    values: &Bytes,
) -> Result<(Vec<u64>, Vec<u8>)> {
    const BATCH: usize = 1 << 12;
    let (mut distinct, mut combined, mut len) = (Distinct::default(), Vec::new(), 0);
    let (mut firsts, mut repeats, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    let mut repeated = Vec::new();
    for (batch, ids) in ids.chunks(BATCH).enumerate() {
        for (at, place) in (batch * BATCH..).zip(distinct.positions(ids)?) {
            if place as usize == len + firsts.len() {
                firsts.push(at);
            } else {
                repeats.push(at);
                targets.push(place);
            }
        }
        memory::reserve(&mut combined, firsts.len() * width)?;
        let start = len * width;
        len += firsts.len();
        combined.resize(len * width, 0);
        pick(values, width, firsts.drain(..), Bytes::of_mut(&mut combined[start..]));
        let repeated = memory::scratch(&mut repeated, repeats.len() * width)?;
        pick(values, width, repeats.drain(..), Bytes::of_mut(repeated));
        fold(comm, reduction, width, &targets, repeated, Bytes::of_mut(&mut combined))?;
        targets.clear();
    }
    Ok((distinct.into_ids(), combined))
}

/// Sets element `indices[i]` of `totals` to itself op value i, for each i in turn.
fn fold(
    comm: &PrivateComm,
    reduction: &Reduction,
    width: usize,
    indices: &[u32],
    values: &[u8],
    totals: &mut Bytes,
) -> Result<()> {
    if width == 0 || (reduction.grain() == width && reduction.scatter(indices, values, totals)) {
        return Ok(());
    }
    indices.iter().zip(values.chunks(width)).try_for_each(|(&index, value)| {
        reduction.append(comm, &mut totals[index as usize * width..][..width], Bytes::of(value))
    })
}
