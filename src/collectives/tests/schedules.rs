use std::sync::Arc;

use super::model::{Memory, Value, holding, run, values};
use crate::collectives::{Order, Shape, Tree, allgather_builders, allreduce, broadcast, reduce};
use crate::schedule::{Builder, Layout, Nodes, Region, Step};
use crate::settings::Routing;

const SHAPES: [Shape; 5] =
    [Shape::Flat, Shape::Chain, Shape::Binary, Shape::Binomial, Shape::Fours];

/// One node of every size up to 70, and then unequal nodes whose ranks are scattered.
fn machines() -> impl Iterator<Item = Arc<Nodes>> {
    let mut random = fastrand::Rng::with_seed(1);
    let uneven = (0..60).map(|_| (0..random.usize(2..7)).map(|_| random.usize(1..9)).collect());
    let all: Vec<Vec<_>> = (1..=70).map(|size| vec![size]).chain(uneven).collect();
    all.into_iter().map(move |sizes| Arc::new(Nodes::shuffled(&sizes, &mut random)))
}

fn layout(nodes: &Arc<Nodes>, rank: usize) -> Layout {
    Layout::new(rank, nodes.clone(), Routing::Node, nodes.ranks().len() % 3 == 1)
}

fn operand(is_in_place: bool, len: usize, rank: usize) -> Memory {
    holding(if is_in_place { Region::Output } else { Region::Input }.at(0..len), rank)
}

fn check_total(memory: &Memory, len: usize, size: usize, commutes: bool) {
    for (index, mut total) in values(memory, Region::Output.at(0..len)).into_iter().enumerate() {
        if commutes {
            total.ranks.sort_unstable();
        }
        assert_eq!(total, Value { index, ranks: (0..size).collect() });
    }
}

#[test]
fn an_allreduce_gives_every_rank_the_same_order_of_every_operand() {
    for (number, nodes) in machines().enumerate() {
        let (size, is_in_place, commutes) = (nodes.ranks().len(), number % 2 == 0, number % 3 > 0);
        // Long operands are slow to model, so only small machines get them.
        for len in [1, 2100, 27_000, 60_000].into_iter().filter(|len| len * size * size < 1_500_000)
        {
            let (memories, rounds) = run(size, |rank, builder| {
                allreduce::build(builder, &layout(&nodes, rank), commutes, is_in_place, len, 3);
                operand(is_in_place, len, rank)
            });
            let totals = |memory| values(memory, Region::Output.at(0..len));
            assert!(memories.iter().all(|memory| totals(memory) == totals(&memories[0])));
            check_total(&memories[0], len, size, commutes);
            assert!(rounds <= 2 * size.ilog2() as usize + 4, "{rounds} rounds on {size} ranks");
        }
    }
}

#[test]
fn an_allgather_brings_each_block_to_its_place() {
    const LEN: usize = 2;
    for (number, nodes) in machines().enumerate() {
        for build in [allgather_builders::doubling, allgather_builders::two_hops] {
            let (size, is_in_place) = (nodes.ranks().len(), number % 2 == 0);
            let place = |rank| Region::Output.at(rank * LEN..(rank + 1) * LEN);
            let (memories, rounds) = run(size, |rank, builder| {
                build(builder, &layout(&nodes, rank), is_in_place, LEN);
                holding(if is_in_place { place(rank) } else { Region::Input.at(0..LEN) }, rank)
            });
            for (memory, source) in memories.iter().flat_map(|it| (0..size).map(move |s| (it, s))) {
                let sent = values(&holding(place(source), source), place(source));
                assert_eq!(values(memory, place(source)), sent);
            }
            assert!(
                rounds <= 2 * size.next_power_of_two().ilog2() as usize + 1,
                "{rounds} on {size}"
            );
        }
    }
}

fn check_tree(nodes: &Arc<Nodes>, tree: &Tree, order: Order, is_in_place: bool) {
    const LEN: usize = 5;
    let (memories, _) = run(tree.size, |rank, builder| {
        broadcast::build(builder, tree, order, rank, LEN, 2);
        operand(false, LEN, rank)
    });
    let sent = values(&memories[tree.root], Region::Input.at(0..LEN));
    let mut others = memories.iter().enumerate().filter(|(rank, _)| *rank != tree.root);
    assert!(others.all(|(_, memory)| values(memory, Region::Output.at(0..LEN)) == sent));

    for order in [Some(order), None] {
        let (memories, _) = run(tree.size, |rank, builder| {
            let is_in_place = is_in_place && rank == tree.root;
            reduce::build(builder, &layout(nodes, rank), tree, order, is_in_place, LEN);
            operand(is_in_place, LEN, rank)
        });
        check_total(&memories[tree.root], LEN, tree.size, order.is_some());
    }
}

#[test]
fn every_kind_of_tree_broadcasts_and_reduces_in_rank_order_at_any_root() {
    let mut random = fastrand::Rng::with_seed(2);
    for nodes in machines() {
        let size = nodes.ranks().len();
        let mut ranks: Vec<i32> = (0..size as i32).collect();
        random.shuffle(&mut ranks);
        let (root, parents) = (ranks[0] as usize, (1..size).map(|at| ranks[random.usize(..at)]));
        let listed = Tree::from_edges(size, root, &Vec::from_iter(parents), &ranks[1..]).unwrap();
        let by_node = Tree::by_node(&nodes, [(); 2].map(|()| SHAPES[random.usize(..5)]), root);
        for tree in
            SHAPES.map(|it| Tree::regular(it, size, root)).into_iter().chain([listed, by_node])
        {
            let order = if random.bool() { Order::FirstToLast } else { Order::LastToFirst };
            check_tree(&nodes, &tree, order, random.bool());
        }
    }
}

#[test]
fn on_a_hundred_thousand_ranks_schedules_have_few_messages() {
    let names: Vec<_> = (0..100_000).map(|rank| rank / 256).collect();
    let nodes = Arc::new(Nodes::new(&names));
    for layout in [0, 257, 99_999].map(|rank| layout(&nodes, rank)) {
        let steps = |build: &dyn Fn(&mut Builder)| {
            let mut builder = Builder::default();
            build(&mut builder);
            builder.schedule.steps
        };
        for len in [8, 2 << 20] {
            let steps = steps(&|builder| allreduce::build(builder, &layout, true, false, len, 8));
            assert!(
                steps.iter().filter(|step| matches!(step, Step::Send { .. })).count() <= 2 * 17
            );
        }
        let gather = steps(&|builder| allgather_builders::two_hops(builder, &layout, false, 8));
        // The copies grow with the output, which has a block for each rank.
        let is_message = |step: &&_| matches!(step, Step::Send { .. } | Step::Receive { .. });
        let messages = gather.iter().filter(is_message).count();
        assert!(messages < 2000, "{messages} messages");
    }
}
