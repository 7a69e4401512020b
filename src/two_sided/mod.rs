//! Two-sided discovery: each rank knows whom it sends to, and learns who sends to it.

mod anonymous;
mod direct;
pub mod indices;
pub mod payloads;
pub mod records;
mod verdict;

use bytemuck::Pod;
use smallvec::SmallVec;

use crate::error::{Result, ensure};
use crate::settings::Discovery;
use crate::transport::Context;
use verdict::Terms;

/// Beyond this, an array with an entry for each rank costs more than a barrier does.
const MOST_RANKS_FOR_COUNTING: usize = 1024;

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
    discover_with(context, None, Terms { record_len: size_of::<T>(), tag_count: 0 }, outgoing)?
}

/// [`discover`] with an algorithm, which overrides the environment's, and terms to compare.
/// All ranks share the outer error; the inner one is this rank's own.
fn discover_with<T: Pod>(
    context: &Context,
    algorithm: Option<Discovery>,
    terms: Terms,
    outgoing: Result<&[Message<T>]>,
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
    let arrivals = match algorithm.or(context.settings.discovery).or(default_for(size)) {
        None => direct::discover(context, vote, messages),
        Some(algorithm) => anonymous::discover(context, algorithm, vote, messages),
    };
    arrivals.transpose().ok_or_else(|| verdict::explain(context, terms, outgoing.map(drop)))
}

/// `None` stands for a letter to every rank.
fn default_for(size: usize) -> Option<Discovery> {
    match size {
        _ if size <= direct::MOST_RANKS => None,
        _ if size <= MOST_RANKS_FOR_COUNTING => Some(Discovery::Allreduce),
        _ => Some(Discovery::Ibarrier),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_goes_by_the_number_of_ranks() {
        let (counting, consensus) = (Some(Discovery::Allreduce), Some(Discovery::Ibarrier));
        assert_eq!(
            [1, 32, 33, 1024, 1025, 100_000].map(default_for),
            [None, None, counting, counting, consensus, consensus]
        );
    }
}
