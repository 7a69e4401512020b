//! Refuses a graph that cannot fit in memory, before any of that memory is touched. Linux would
//! grant it all the same, and kill the process later.
//!
//! A rank may need far more than its even share, so what counts is the sum over the ranks that
//! share a limit: those of a node, or of a control group on it.

use parking_lot::Mutex;

use super::Edge;
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::memory::Limits;

const BYTES_PER_EDGE: u64 = size_of::<Edge>() as u64;
/// Two row offsets, a global id and a pair in the map: the least that an owned vertex takes.
const BYTES_PER_VERTEX: u64 = 40;

/// Only the innermost control groups with a cap are compared between ranks.
const MOST_GROUPS: usize = 3;

/// The bytes of the latest need that was foreseen, and what the ranks together then asked for.
static FORESEEN: Mutex<(u64, Vec<Demand>)> = Mutex::new((0, Vec::new()));

/// A limit on this rank, and the sum of some amount over all ranks that share it.
struct Demand {
    holder: &'static str,
    limit: u64,
    sum: u64,
}

/// Collective. The node's comes first.
fn demands(context: &Context, limits: &Limits, amount: u64) -> Result<Vec<Demand>> {
    // The cap keeps the sums from wrapping.
    let amount = amount.min(u64::MAX / context.size() as u64);
    let sum = context.sum_on_node(amount)?;
    let mut demands = vec![Demand { holder: "node", limit: limits.machine, sum }];
    if context.sum(limits.groups.len() as u64)? == 0 {
        return Ok(demands);
    }
    let groups = || limits.groups.iter().rev().take(MOST_GROUPS);
    let mut mine = [0; 1 + MOST_GROUPS];
    mine[0] = amount;
    mine[1..].iter_mut().zip(groups()).for_each(|(id, group)| *id = group.id);
    let all = context.allgather(mine)?;
    demands.extend(groups().map(|group| {
        let on_node = context.nodes().mates_of(context.rank()).iter().map(|&it| all[it as usize]);
        let sum = on_node.filter(|it| it[1..].contains(&group.id)).map(|it| it[0]).sum();
        Demand { holder: "control group", limit: group.bytes, sum }
    }));
    Ok(demands)
}

/// The least memory that a step takes on this rank, and what for.
pub struct Need {
    pub bytes: u64,
    pub count: u64,
    pub things: &'static str,
}

impl Need {
    /// Of owned vertices in HPCGraph's structs.
    pub fn vertices(count: u64) -> Self {
        Self { bytes: count.saturating_mul(BYTES_PER_VERTEX), count, things: "vertices" }
    }

    /// A build takes at least half as much again as the edges that were read.
    pub(super) fn to_build(read: usize) -> Self {
        let count = read as u64;
        Self { bytes: count.saturating_mul(BYTES_PER_EDGE * 3 / 2), count, things: "edges" }
    }

    pub(super) fn to_trade(sent: usize, received: usize) -> Self {
        let bytes = (sent + received) as u64 * BYTES_PER_EDGE;
        Self { bytes, count: received as u64, things: "edges" }
    }

    /// Local, for a step that cannot ask what the node's other ranks need.
    pub(super) fn require_alone(&self) -> Result<()> {
        self.require_within(Limits::now().alone(), &[])
    }

    /// Collective. A failure is the same on all ranks.
    pub fn require(&self, context: &Context) -> Result<()> {
        let limits = Limits::now();
        context.agree(self.require_within(limits.alone(), &demands(context, &limits, self.bytes)?))
    }

    /// Collective. Asks now on behalf of a local step that may follow.
    pub fn foresee(&self, context: &Context) -> Result<()> {
        let demands = demands(context, &Limits::now(), self.bytes)?;
        *FORESEEN.lock() = (self.bytes, demands);
        Ok(())
    }

    /// Local. Counts the node's other ranks too, if this is the need that was last foreseen.
    pub fn require_as_foreseen(&self) -> Result<()> {
        let (bytes, demands) = &*FORESEEN.lock();
        self.require_within(Limits::now().alone(), if *bytes == self.bytes { demands } else { &[] })
    }

    fn require_within(&self, alone: u64, demands: &[Demand]) -> Result<()> {
        let Self { bytes, count, things } = *self;
        ensure!(
            bytes <= alone,
            NoMem,
            "the graph does not fit in memory: {count} {things} on one rank need at least {} MiB, \
             and there are {} MiB",
            bytes >> 20,
            alone >> 20
        );
        for Demand { holder, limit, sum } in demands {
            ensure!(
                sum <= limit,
                NoMem,
                "the graph does not fit in memory: the {things} of one {holder}'s ranks need at \
                 least {} MiB, and the {holder} has {} MiB",
                sum >> 20,
                limit >> 20
            );
        }
        Ok(())
    }
}

/// What a load may take.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// What this rank could have if all that share a limit with it took as much.
    pub bytes: u64,
    /// The most that all ranks together could own.
    pub vertices: u64,
}

impl Allowance {
    /// Collective.
    pub fn now(context: &Context) -> Result<Self> {
        let limits = Limits::now();
        let shares = demands(context, &limits, 1)?.into_iter().map(|it| it.limit / it.sum);
        let bytes = shares.fold(limits.alone(), u64::min);
        Ok(Self {
            bytes,
            vertices: context.allreduce(bytes / BYTES_PER_VERTEX, u64::saturating_add)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_rank_may_take_most_of_a_node_but_not_more_than_its_address_space() {
        let (need, gib) = (Need::to_trade(0, 40_000_000), 1 << 30);
        let verdict = |alone, sum| {
            let node = Demand { holder: "node", limit: gib, sum };
            need.require_within(alone, &[node]).map_err(|it| it.to_string())
        };
        assert!(verdict(gib, gib).is_ok());
        assert!(verdict(gib, gib + 1).unwrap_err().ends_with("the node has 1024 MiB"));
        assert!(verdict(gib / 2, gib).unwrap_err().ends_with("there are 512 MiB"));
    }
}
