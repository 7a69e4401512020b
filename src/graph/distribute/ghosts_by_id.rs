//! Finds the owners of ghosts that are known only by their ids, for a halo plan.
//!
//! A hash gives each id a home rank. Owners tell the homes what they own, and ghosts ask there, so
//! that no rank holds more than its share of the ids.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::inquiry::Inquiry;
use crate::comm::Context;
use crate::error::{Class, Result};
use crate::graph::labels::sorted_ids::Lookup;
use crate::halo::{Mirrors, Owned};
use crate::memory;

/// Collective. The ids are those of this rank's elements and of its ghosts. An error that is given
/// is returned on all ranks.
pub fn mirrors(context: &Context, ids: Result<[&[u64]; 2]>) -> Result<Mirrors<'static>> {
    let (rank, ranks) = (context.rank() as u64, context.size());
    let home = |id: u64| {
        let hash = FxBuildHasher.hash_one(id).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * ranks as u128) >> 64) as usize
    };
    let list = |[owned, ghosts]: [_; 2]| {
        let owned: &[u64] = owned;
        let entries = owned.iter().enumerate().map(|(index, &id)| [id, rank, index as u64]);
        Ok((memory::collect(entries)?, ghosts))
    };
    let (entries, ghosts) = context.agree(ids.and_then(list))?;
    let n_owned = entries.len();
    let (_, mut entries) = Inquiry::send(context, &{ entries }, |_, [id, ..]| home(id))?;
    entries.sort_unstable();

    let (inquiry, asked) = Inquiry::send(context, ghosts, |_, id| home(id))?;
    let answers = inquiry.answer(look_up(&entries, &asked), 1)?;
    let owners = memory::collect(answers.iter().map(|&[owner, _]| owner))?;
    let indices = memory::collect(answers.iter().map(|&[_, index]| index))?;
    Mirrors::new(ranks, Owned::Indexed(n_owned), &owners, &indices)
}

/// The owner and the index of each id. `entries` are an id with those two, and ascend.
fn look_up(entries: &[[u64; 3]], asked: &[u64]) -> Result<Vec<[u64; 2]>> {
    if let Some(&[[id, a, i], [_, b, j]]) = entries.windows(2).find(|it| it[0][0] == it[1][0]) {
        return Err(Class::Arg.because(format!(
            "the id {id} is owned twice: as element {i} of rank {a}, and as element {j} of rank {b}"
        )));
    }
    if u32::try_from(entries.len()).is_err() {
        return Err(Class::Count.because("the ranks own 2^32 ids each or more: use more ranks"));
    }
    let ids = memory::collect(entries.iter().map(|&[id, ..]| id))?;
    let (lookup, mut answers) = (Lookup::new(&ids)?, memory::with_capacity(asked.len())?);
    for &id in asked {
        let unowned = || Class::Arg.because(format!("a ghost has the id {id}, which no rank owns"));
        let [_, owner, index] = entries[lookup.position(&ids, id).ok_or_else(unowned)?];
        answers.push([owner, index]);
    }
    Ok(answers)
}
