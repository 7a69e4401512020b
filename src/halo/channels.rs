//! A plan's schedules, and the order of its exchanges. A *channel* is a peer's index in the plan.
//!
//! Exchanges begin in the same order on all ranks and may end in any. Once a split one has begun,
//! its messages are wholly in shared memory or with MPI, and none is relayed.

use std::collections::VecDeque;
use std::sync::Arc;

use super::build::Mirroring;
use super::form::{Direction, Form, Selection};
use crate::comm::{Context, PlanLinks};
use crate::error::Result;
use crate::link::{LinkId, Links, Requests, Suspended};
use crate::schedule::routing::Routes;
use crate::schedule::{Buffers, Layout, Schedule, Step, execute};

/// Rings and routes are chosen before any datatype is known, for elements of this size.
const USUAL_ELEMENT_BYTES: usize = 8;
/// In every so many split exchanges all peers hear from each other, or a rank that only sends
/// could run ahead, and queue messages, without bound.
const SPLITS_BETWEEN_CONTACTS: u64 = 4;

/// Its blocks and its work are channels.
type Steps = Vec<Step<usize, usize>>;

/// The schedules of one direction.
struct Schedules {
    routes: Routes,
    /// One reads its messages as they are likely to arrive, and one by ascending rank.
    blocking: [Steps; 2],
    /// One involves the peers that have entries, and one all peers.
    split: [Steps; 2],
}

struct Begun {
    number: u64,
    direction: Direction,
    requests: Suspended,
    is_matched: bool,
}

pub struct Channels {
    schedules: [Schedules; 2],
    begun: VecDeque<Begun>,
    splits: u64,
    ids: Vec<LinkId>,
    links: PlanLinks,
}

/// Receives are started in the order of `sources`, and read in that of `key`.
fn build(
    layout: &Layout,
    peers: &[usize],
    [sources, destinations]: [&[usize]; 2],
    routes: Option<&Routes>,
    key: impl Fn(usize) -> usize,
    links: &mut Links,
) -> Steps {
    let mut schedule = Schedule::default();
    let receive =
        |&channel: &usize| (schedule.receive_by(routes, peers[channel], channel), channel);
    let mut receives: Vec<_> = sources.iter().map(receive).collect();
    let mut destinations = destinations.to_vec();
    destinations.sort_unstable_by_key(|&channel| layout.departure(peers[channel]));
    destinations.into_iter().for_each(|channel| schedule.send_by(routes, peers[channel], channel));
    schedule.relay(routes);
    receives.sort_unstable_by_key(|&(_, channel)| key(peers[channel]));
    receives.into_iter().for_each(|(receive, channel)| schedule.read(receive, channel));
    schedule.bind(links).steps
}

/// An exchange's outer error leaves the ranks out of step. Its inner one is a wrong message, which
/// is used up like any other.
impl Channels {
    /// Collective, on a context that has its unshared communicator. If the ghosts are tiled, a
    /// blocking update asks for their rooms in that order.
    pub fn open(context: &Arc<Context>, mirroring: &Mirroring) -> Result<Self> {
        let (layout, peers, is_checked) =
            (&context.layout, &mirroring.peers, context.settings.check);
        let lens = [&mirroring.owned, &mirroring.ghosts]
            .map(|side| Vec::from_iter(side.lists.iter().map(|it| it.len() * USUAL_ELEMENT_BYTES)));
        let all: Vec<_> = (0..peers.len()).collect();
        let longest = all.iter().map(|&it| (peers[it], lens[0][it].max(lens[1][it])));
        let mut links = PlanLinks::open(context, longest)?;
        links.links.watch(is_checked.then(|| "an exchange on a halo plan".into()));

        // Under a check every peer gets a message, and none is relayed.
        let used = lens.each_ref().map(|lens| {
            Vec::from_iter(all.iter().copied().filter(|&channel| is_checked || lens[channel] > 0))
        });
        let mut schedules_of = |direction: usize| -> Result<_> {
            let (links, destinations) = (&mut links.links, &used[direction]);
            let others = destinations.iter().map(|&it| (peers[it], lens[direction][it]));
            let others = others.filter(|other| other.0 != layout.rank && !is_checked).collect();
            let routes = context.agree_on_routes(&others)?.bind(layout, links);
            let tiling = mirroring.tiling().filter(|_| direction == 0 && !is_checked);
            let sides = [tiling.as_deref().unwrap_or(&used[1 - direction]), destinations];
            let blocking = [
                build(layout, peers, sides, Some(&routes), |peer| layout.arrival(peer), links),
                build(layout, peers, sides, Some(&routes), |peer| peer, links),
            ];
            let split =
                [sides, [&all[..]; 2]].map(|it| build(layout, peers, it, None, |peer| peer, links));
            Ok(Schedules { routes, blocking, split })
        };
        let schedules = [schedules_of(0)?, schedules_of(1)?];
        let ids = peers.iter().map(|&peer| links.links.to(peer)).collect();
        Ok(Self { schedules, begun: VecDeque::new(), splits: 0, ids, links })
    }

    /// Announces that messages of this length may pass on a channel, so that buffers need not grow.
    #[inline]
    pub fn foresee(&mut self, channel: usize, len: usize) {
        self.links.links.foresee(self.ids[channel], len);
    }

    /// A blocking exchange.
    #[inline(always)]
    pub fn run<'a>(
        &'a mut self,
        form: Form,
        buffers: &mut impl Buffers<'a, Block = usize, Work = usize>,
    ) -> Result<Result<()>> {
        if !self.begun.is_empty() {
            self.match_oldest(self.begun.len())?;
        }
        let Schedules { routes, blocking, .. } = &mut self.schedules[form.direction as usize];
        let keeps_order =
            form.direction == Direction::Reduce || form.selection == Selection::Listed;
        let mut requests = Requests::new(&mut self.links.links);
        execute(&blocking[usize::from(keeps_order)], &mut requests, Some(routes), buffers)?;
        Ok(requests.finish())
    }

    /// Runs a split exchange up to its first wait, and gives its number.
    pub fn begin<'a>(
        &'a mut self,
        direction: Direction,
        buffers: &mut impl Buffers<'a, Block = usize, Work = usize>,
    ) -> Result<u64> {
        self.splits += 1;
        let mut requests = Requests::split(&mut self.links.links)?;
        let [steps, _] = self.schedules[direction as usize].halves(self.splits);
        execute(steps, &mut requests, None, buffers)?;
        let requests = requests.suspend();
        self.begun.push_back(Begun { number: self.splits, direction, requests, is_matched: false });
        Ok(self.splits)
    }

    /// Runs the rest of an exchange that has begun.
    pub fn end<'a>(
        &'a mut self,
        number: u64,
        buffers: &mut impl Buffers<'a, Block = usize, Work = usize>,
    ) -> Result<Result<()>> {
        let position = self.begun.partition_point(|begun| begun.number < number);
        self.match_oldest(position)?;
        let Begun { direction, requests, .. } = self.begun.remove(position).expect("it has begun");
        let mut requests = Requests::resume(&mut self.links.links, requests);
        let [_, steps] = self.schedules[direction as usize].halves(number);
        execute(steps, &mut requests, None, buffers)?;
        Ok(requests.finish_split())
    }

    /// Links keep their order, so the oldest `count` exchanges must first be out of the way.
    #[inline(never)]
    fn match_oldest(&mut self, count: usize) -> Result<()> {
        let first = self.begun.partition_point(|begun| begun.is_matched);
        for begun in self.begun.range_mut(first.min(count)..count) {
            let mut requests =
                Requests::resume(&mut self.links.links, std::mem::take(&mut begun.requests));
            requests.match_all()?;
            (begun.requests, begun.is_matched) = (requests.suspend(), true);
        }
        Ok(())
    }

    /// Gives up every exchange in flight.
    pub fn abandon(self) {
        drop(self.begun);
        self.links.abandon();
    }
}

impl Schedules {
    /// The steps of a split exchange's beginning, and those of its end.
    fn halves(&self, number: u64) -> [&[Step<usize, usize>]; 2] {
        let steps = &self.split[usize::from(number.is_multiple_of(SPLITS_BETWEEN_CONTACTS))];
        let starts = |step: &Step<_, _>| matches!(step, Step::Receive { .. } | Step::Send { .. });
        steps.split_at(steps.partition_point(starts)).into()
    }
}
