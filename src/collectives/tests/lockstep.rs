//! Runs ranks against each other on the worst network: one that buffers nothing.

/// One blocking exchange of a rank.
#[derive(Clone, Copy, Default)]
pub struct Exchange {
    pub to: Option<usize>,
    pub from: Option<usize>,
}

/// A rank, and the position of an exchange in its program.
pub type Place = (usize, usize);

/// Calls `deliver(sender, receiver)` for each message, and gives the number of rounds, in each of
/// which a rank sends and receives at most once. Panics on a deadlock.
pub fn run(programs: &[Vec<Exchange>], mut deliver: impl FnMut(Place, Place)) -> usize {
    let size = programs.len();
    let exchange_at = |rank: usize, at| programs[rank].get(at).copied().unwrap_or_default();
    let mut open: Vec<Exchange> = (0..size).map(|rank| exchange_at(rank, 0)).collect();
    let (mut position, mut began, mut busy_until) = (vec![0; size], vec![0; size], vec![0; size]);
    let mut senders: Vec<usize> = (0..size).collect();
    while let Some(sender) = senders.pop() {
        let Some(receiver) = open[sender].to.filter(|&to| open[to].from == Some(sender)) else {
            continue;
        };
        deliver((sender, position[sender]), (receiver, position[receiver]));
        (open[sender].to, open[receiver].from) = (None, None);
        let round = began[sender].max(began[receiver]) + 1;
        for rank in [sender, receiver] {
            busy_until[rank] = round.max(busy_until[rank]);
            if open[rank].to.is_none() && open[rank].from.is_none() {
                position[rank] += 1;
                began[rank] = busy_until[rank];
                open[rank] = exchange_at(rank, position[rank]);
                senders.push(rank);
                senders.extend(open[rank].from);
            }
        }
    }
    let stuck = (0..size).find(|&rank| position[rank] < programs[rank].len());
    assert_eq!(stuck, None, "deadlock among {size} ranks");
    busy_until.into_iter().max().unwrap_or(0)
}

#[test]
#[should_panic(expected = "deadlock")]
fn two_ranks_that_both_send_first_are_stuck() {
    let program = |peer| {
        vec![Exchange { to: Some(peer), from: None }, Exchange { to: None, from: Some(peer) }]
    };
    run(&[program(1), program(0)], |_, _| ());
}
