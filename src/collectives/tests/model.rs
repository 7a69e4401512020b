//! Runs every rank's schedule on the worst network: one that buffers nothing.
//!
//! Each byte holds a symbolic value. The run fails on a deadlock, on a message of the wrong length,
//! on a read of memory that has no value, and on any use of memory that an open request has.

use std::collections::{HashMap, VecDeque};

use crate::schedule::{Builder, Region, Span, Step, Work};

/// The ranks whose byte `index` has been combined, in that order.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub index: usize,
    pub ranks: Vec<usize>,
}

pub type Memory = HashMap<(u8, usize), Value>;

/// A send with its data, or a receive with its data once that has come.
struct Open {
    span: Span,
    is_send: bool,
    data: Option<Vec<Value>>,
    is_done: bool,
    /// The chain of messages that ends in this receive. It counts once the rank waits for it.
    rounds: usize,
}

struct Rank {
    steps: VecDeque<Step<Span, Work>>,
    memory: Memory,
    open: Vec<Open>,
    /// The longest chain of messages that leads here.
    rounds: usize,
}

fn places(span: Span) -> impl Iterator<Item = (u8, usize)> {
    (span.start..span.start + span.len).map(move |at| (span.region as u8, at))
}

/// Memory in which a span holds a rank's own bytes.
pub fn holding(span: Span, rank: usize) -> Memory {
    places(span).zip((0..).map(|index| Value { index, ranks: vec![rank] })).collect()
}

pub fn values(memory: &Memory, span: Span) -> Vec<Value> {
    places(span).map(|place| memory.get(&place).expect("it has a value").clone()).collect()
}

impl Rank {
    fn claim(&self, span: Span, writes: bool) {
        for Open { span: other, is_send, .. } in &self.open {
            let overlaps = span.region == other.region
                && span.start.max(other.start)
                    < (span.start + span.len).min(other.start + other.len);
            assert!(!overlaps || span.region == Region::Message || (*is_send && !writes));
        }
    }

    fn load(&self, span: Span, message: &[Value]) -> Vec<Value> {
        self.claim(span, false);
        if span.region == Region::Message { message.to_vec() } else { values(&self.memory, span) }
    }

    fn store(&mut self, span: Span, data: Vec<Value>) {
        self.claim(span, true);
        assert_eq!(span.len, data.len());
        self.memory.extend(places(span).zip(data));
    }

    fn work(&mut self, work: Work, message: &[Value]) {
        match work {
            Work { left: from, result: to, copies: Some(blocks), .. } => (0..blocks.count)
                .for_each(|block| {
                    let data =
                        self.load(Span { start: from.start + block * from.len, ..from }, message);
                    self.store(Span { start: to.start + block * blocks.stride, ..to }, data);
                }),
            Work { left, right, result, copies: None } => {
                let pairs = self.load(left, message).into_iter().zip(self.load(right, message));
                let totals = pairs.map(|(left, right)| {
                    assert_eq!(left.index, right.index);
                    Value { ranks: [left.ranks, right.ranks].concat(), ..left }
                });
                self.store(result, totals.collect());
            }
        }
    }

    /// Takes the next step unless it has to wait, and gives any request that it starts.
    fn advance(&mut self) -> Option<Option<(usize, bool)>> {
        let mut started = None;
        match *self.steps.front()? {
            Step::Receive { from: peer, block: span } | Step::Send { to: peer, block: span } => {
                let is_send = matches!(self.steps[0], Step::Send { .. });
                self.claim(span, !is_send);
                let data = is_send.then(|| self.load(span, &[]));
                self.open.push(Open { span, is_send, data, is_done: false, rounds: 0 });
                started = Some((peer as usize, is_send));
            }
            Step::Read { receive, work } => {
                let open = self.open.iter().filter(|it| !it.is_send).nth(receive as usize);
                let open = open.expect("it was started");
                let message = open.data.clone()?;
                self.rounds = self.rounds.max(open.rounds);
                self.work(work, &message);
            }
            Step::Compute(work) => self.work(work, &[]),
            Step::Wait => {
                self.open.iter().all(|open| open.is_done).then_some(())?;
                for Open { span, data, rounds, .. } in std::mem::take(&mut self.open) {
                    self.rounds = self.rounds.max(rounds);
                    if let Some(data) = data.filter(|_| span.region != Region::Message) {
                        self.store(span, data);
                    }
                }
            }
            _ => unreachable!("collectives have no bundles"),
        }
        self.steps.pop_front();
        Some(started)
    }
}

/// `build` writes a rank's schedule and gives its memory. Gives each rank's memory afterwards, and
/// the longest chain of messages.
pub fn run(size: usize, build: impl Fn(usize, &mut Builder) -> Memory) -> (Vec<Memory>, usize) {
    let rank = |rank| {
        let mut builder = Builder::default();
        let memory = build(rank, &mut builder);
        builder.wait();
        Rank { steps: builder.schedule.steps.into(), memory, open: Vec::new(), rounds: 0 }
    };
    let mut ranks: Vec<_> = (0..size).map(rank).collect();
    // By sender and receiver: the unmatched receives, and the unmatched sends with their rounds.
    let mut queues = HashMap::<[usize; 2], [VecDeque<(usize, usize)>; 2]>::new();
    let mut ready: Vec<_> = (0..size).collect();
    while let Some(rank) = ready.pop() {
        while let Some(started) = ranks[rank].advance() {
            let Some((peer, is_send)) = started else { continue };
            let [sender, receiver] = if is_send { [rank, peer] } else { [peer, rank] };
            let queues = queues.entry([sender, receiver]).or_default();
            queues[usize::from(is_send)]
                .push_back((ranks[rank].open.len() - 1, ranks[rank].rounds));
            if queues.iter().all(|queue| !queue.is_empty()) {
                let [(receive, _), (send, rounds)] =
                    queues.each_mut().map(|it| it.pop_front().unwrap());
                let send = &mut ranks[sender].open[send];
                let (data, len) = (send.data.take(), send.span.len);
                send.is_done = true;
                let receive = &mut ranks[receiver].open[receive];
                assert_eq!(len, receive.span.len);
                (receive.data, receive.is_done, receive.rounds) = (data, true, rounds + 1);
                ready.push(peer);
            }
        }
    }
    assert!(ranks.iter().all(|rank| rank.steps.is_empty()), "deadlock among {size} ranks");
    let rounds = ranks.iter().map(|rank| rank.rounds).max().unwrap_or(0);
    (ranks.into_iter().map(|rank| rank.memory).collect(), rounds)
}

#[test]
#[should_panic(expected = "deadlock")]
fn two_ranks_that_both_send_first_are_stuck() {
    let (input, output) = (Region::Input.at(0..1), Region::Output.at(0..1));
    run(2, |rank, builder| {
        builder.send(1 - rank, input);
        builder.wait();
        builder.receive(1 - rank, output);
        holding(input, rank)
    });
}
