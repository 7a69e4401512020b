//! Turns the names in a graph's edges into ids.
//!
//! No id is known before all names are in. So in each round the names go home, and an edge keeps
//! only their places in that round. Each home remembers which name came when, and at the end the
//! rounds are played back with ids in place of names.

use super::directory::NameDirectory;
use super::records::{Exchange, Keys};
use super::table::Table;
use crate::comm::Context;
use crate::error::Result;
use crate::graph::Edge;
use crate::graph::distribute::shuffle::{PerRank, runs, trade_runs};
use crate::memory;

struct Round {
    edges: usize,
    /// The names that this rank sent, and those that each rank sent here.
    sent: usize,
    received: PerRank<u64>,
}

pub struct Interning<'a> {
    context: &'a Context,
    keys: Keys,
    exchange: Exchange,
    table: Table,
    rounds: Vec<Round>,
    /// The number in the table of every name that has come here.
    numbers: Vec<u32>,
    /// The other ranks hear of a failure in the next round.
    so_far: Result<()>,
}

impl<'a> Interning<'a> {
    /// Collective.
    pub fn new(context: &'a Context) -> Result<Self> {
        Ok(Self {
            context,
            keys: Keys::new(context)?,
            exchange: Exchange::default(),
            table: Table::new(context.size()),
            rounds: Vec::new(),
            numbers: Vec::new(),
            so_far: Ok(()),
        })
    }

    /// Collective. One round, whose `edges` hold indices below `count` of valid names.
    pub fn add<'n>(
        &mut self,
        count: usize,
        name: impl Fn(usize) -> &'n [u8],
        edges: &mut [Edge],
    ) -> Result<()> {
        let Self { context, keys, exchange, table, rounds, numbers, so_far } = self;
        exchange.send(context, *keys, count, name, so_far.clone())?;
        edges
            .as_flattened_mut()
            .iter_mut()
            .for_each(|end| *end = exchange.places[*end as usize] as u64);
        let sent = exchange.sent;
        let received = exchange.arrived().map(|words| {
            let before = numbers.len();
            table.number(words, numbers).map(|()| (numbers.len() - before) as u64)
        });
        let received = received.collect::<Result<_>>();
        *so_far =
            received.map(|received| rounds.push(Round { edges: edges.len(), sent, received }));
        Ok(())
    }

    /// Collective. Gives the `edges` of all rounds their ids.
    pub fn finish(self, mut edges: &mut [Edge]) -> Result<NameDirectory> {
        let Self { context, keys, table, rounds, numbers, so_far, .. } = self;
        context.agree(so_far)?;
        let (directory, positions) = NameDirectory::new(context, keys, table)?;
        let total = |round: &Round| round.received.iter().sum::<u64>() as usize;
        let longest = |len: &dyn Fn(&Round) -> usize| {
            memory::zeroed(rounds.iter().map(len).max().unwrap_or(0))
        };
        let room = longest(&total).and_then(|answers| Ok((answers, longest(&|round| round.sent)?)));
        let (mut answers, mut ids): (Vec<u64>, Vec<u64>) = context.agree(room)?;

        let mut numbers = &numbers[..];
        for round in &rounds {
            let asked = numbers.split_off(..total(round)).expect("each round's were kept");
            for (answer, &number) in answers.iter_mut().zip(asked) {
                *answer = directory.first_id + u64::from(positions[number as usize]);
            }
            let outgoing = runs(&answers, &round.received);
            trade_runs(context, outgoing, &mut ids[..round.sent])?;
            let edges = edges.split_off_mut(..round.edges).expect("these are the rounds' edges");
            edges.as_flattened_mut().iter_mut().for_each(|end| *end = ids[*end as usize]);
        }
        Ok(directory)
    }
}
