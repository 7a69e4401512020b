//! Two-sided discovery: each rank knows whom it sends to, and learns who sends to it.

pub mod indices;
mod named;
pub mod payloads;
pub mod records;
pub mod route;
mod verdict;

use bytemuck::Pod;
use smallvec::SmallVec;

use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::memory::{self, Bytes};
pub use named::Named;
use verdict::{Terms, Vote};

/// A destination rank, and the items for it.
pub type Message<'a, T> = (usize, &'a [T]);

/// The messages that came to this rank, ascending by source.
pub struct Arrivals<T> {
    /// Each source, and how many items it sent.
    pub sources: SmallVec<[(usize, usize); 8]>,
    /// All the messages, end to end.
    pub items: Vec<T>,
}

/// Collective. Delivers messages of any length, at most one to each rank, this one included.
///
/// If any rank passes an error, all fail with that of the lowest, and nothing stays behind. Only a
/// rank that lacks the memory for its arrivals fails alone.
pub fn discover<T: Pod>(context: &Context, outgoing: Result<&[Message<T>]>) -> Result<Arrivals<T>> {
    discover_with(
        context,
        None,
        Terms { record_len: size_of::<T>(), tag_count: 0 },
        outgoing.map(as_bytes).as_deref().map_err(Clone::clone),
    )?
}

type Messages<'a> = SmallVec<[(usize, &'a Bytes); 8]>;

fn as_bytes<'a, T: Pod>(messages: &[Message<'a, T>]) -> Messages<'a> {
    messages.iter().map(|&(rank, items)| (rank, Bytes::of(items))).collect()
}

/// [`discover`] with terms to compare.
/// All ranks share the outer error; the inner one is this rank's own.
#[inline]
fn discover_with<T: Pod>(
    context: &Context,
    algorithm: Option<Named>,
    terms: Terms,
    outgoing: Result<&[(usize, &Bytes)]>,
) -> Result<Result<Arrivals<T>>> {
    let size = context.size();
    let outgoing = outgoing.and_then(|messages| {
        for &(rank, _) in messages {
            ensure!(rank < size, Rank, "there is no rank {rank} among {size}");
        }
        Ok(messages)
    });
    let messages = *outgoing.as_ref().unwrap_or(&&[][..]);
    let vote = outgoing.as_ref().map_or(verdict::FAILED, |_| terms.vote());
    let arrivals = match algorithm {
        None => deliver(context, vote, messages),
        Some(algorithm) => named::discover(context, algorithm, vote, messages),
    };
    arrivals.transpose().ok_or_else(|| verdict::explain(context, terms, outgoing.map(drop)))
}

/// The default algorithm: the sparse exchange. `None` if the vote is lost.
#[inline]
fn deliver<T: Pod>(
    context: &Context,
    vote: Vote,
    messages: &[(usize, &Bytes)],
) -> Result<Option<Arrivals<T>>> {
    let (arrived, verdict) = context.alltoall_sparse(messages, vote, verdict::unanimous)?;
    if verdict == verdict::FAILED {
        return arrived.discard().map(|()| None);
    }
    let sources =
        arrived.arrivals().iter().map(|it| (it.source, it.len / size_of::<T>())).collect();
    let mut items = memory::blank(arrived.total_len() / size_of::<T>());
    arrived
        .place_in_order(items.as_deref_mut().map(Bytes::of_mut).map_err(|error| error.clone()))?;
    Ok(Some(Arrivals { sources, items: items? }))
}
