//! The grid, without MPI.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Grid;
use crate::schedule::Nodes;
use crate::settings::Routing;

fn grid_of(nodes: &Arc<Nodes>) -> Grid {
    Grid::new(nodes.clone(), Routing::Node)
}

/// What a sender and a receiver each work out must describe the same two hops.
fn check_route(grid: &Grid, source: usize, destination: usize) {
    let group = grid.group_of(source);
    let relay = grid.relay(group, destination);
    assert!(grid.relays(group).any(|it| it == relay));
    let first = grid.next_hop(source, destination);
    assert_eq!(first, if relay == source { destination } else { relay });
    assert!(first == destination || grid.next_hop(first, destination) == destination);
    assert!(grid.members(grid.group_of(relay)).any(|member| member == source));
    assert_eq!(grid.served_by(relay).filter(|&served| served == destination).count(), 1);
    assert_eq!(grid.relays_for(destination).filter(|&it| it == relay).count(), 1);
}

/// The ranks that one sends to in a dense step, apart from itself.
fn destinations(grid: &Grid, rank: usize) -> Vec<usize> {
    grid.relays(grid.group_of(rank)).chain(grid.served_by(rank)).filter(|&it| it != rank).collect()
}

#[test]
fn every_pair_has_one_route_on_unequal_scattered_nodes() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let sizes: Vec<_> = (0..random.usize(1..8)).map(|_| random.usize(1..10)).collect();
        let nodes = Arc::new(Nodes::shuffled(&sizes, &mut random));
        let (grid, size) = (grid_of(&nodes), nodes.ranks().len());
        for rank in 0..size {
            (0..size).for_each(|destination| check_route(&grid, rank, destination));
            // No bundle is sent that nobody expects, and no pair has two.
            assert!(grid.served_by(rank).all(|it| grid.relays_for(it).any(|relay| relay == rank)));
            assert!(grid.served_by(rank).map(|it| nodes.position_of(it)).is_sorted());
            let all = destinations(&grid, rank);
            assert_eq!(BTreeSet::from_iter(&all).len(), all.len());
        }
    }
}

#[test]
fn a_hundred_thousand_ranks_each_send_few_messages() {
    let mut random = fastrand::Rng::with_seed(2);
    for (each, last) in [(256, 160), (256, 1), (250, 250), (16, 16), (1, 1)] {
        let mut sizes = vec![each; 100_000 / each];
        sizes.extend((last < each).then_some(last));
        let nodes = Arc::new(Nodes::shuffled(&sizes, &mut random));
        let (grid, size) = (grid_of(&nodes), nodes.ranks().len());
        let ends = [nodes.rank_at(0), nodes.rank_at(size - 1)];
        for rank in
            (0..200).map(|_| random.usize(..size)).collect::<Vec<_>>().into_iter().chain(ends)
        {
            check_route(&grid, rank, random.usize(..size));
            check_route(&grid, random.usize(..size), rank);
            let all = destinations(&grid, rank);
            assert!(all.len() <= 4 * size.isqrt(), "{} messages with {each} a node", all.len());
            let remote = all.iter().filter(|&&it| nodes.node_of(it) != nodes.node_of(rank));
            assert!(last < each || remote.count() < nodes.count());
        }
    }
}

#[test]
fn a_second_hop_is_chosen_only_where_it_saves_messages() {
    let is_flat = |sizes: &[usize], routing| {
        Grid::new(Arc::new(Nodes::shuffled(sizes, &mut fastrand::Rng::with_seed(3))), routing)
            .is_flat()
    };
    assert!(is_flat(&[256], Routing::Auto) && is_flat(&[1; 8], Routing::Auto));
    assert!(is_flat(&[2, 2], Routing::Auto) && !is_flat(&[2, 2], Routing::Node));
    assert!(!is_flat(&[8; 6], Routing::Auto) && is_flat(&[8; 6], Routing::Direct));
}
