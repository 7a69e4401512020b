use std::sync::Arc;

use crate::collectives::{Order, Shape, Tree};
use crate::schedule::Nodes;

/// Every size up to 1,024, and a very large one.
fn sizes() -> impl Iterator<Item = usize> {
    (1..=1024).chain([100_000])
}

/// The rounds of a broadcast in which a rank sends one message at a time. It reaches each rank once.
fn rounds(tree: &Tree) -> usize {
    let mut reached = vec![None; tree.size];
    reached[tree.root] = Some(0);
    for rank in tree.depth_first(tree.root) {
        for (turn, child) in (1..).zip(tree.children(rank, Order::LastToFirst)) {
            assert_eq!((reached[child], tree.parent(child)), (None, Some(rank)));
            reached[child] = reached[rank].map(|round| round + turn);
        }
    }
    reached.into_iter().map(Option::unwrap).max().unwrap_or(0)
}

#[test]
fn every_shape_reaches_each_rank_once_in_the_promised_rounds() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in sizes() {
        let log = size.next_power_of_two().ilog2() as usize;
        for (shape, most) in [
            (Shape::Flat, size - 1),
            (Shape::Chain, size - 1),
            (Shape::Binary, 2 * size.ilog2() as usize),
            (Shape::Binomial, log),
            (Shape::Fours, 3 * log.div_ceil(2)),
        ] {
            let tree = Tree::regular(shape, size, random.usize(..size));
            assert!(rounds(&tree) <= most, "{shape:?} on {size}");
        }
    }
}

#[test]
fn a_tree_by_node_reaches_every_rank_and_enters_each_node_once() {
    const SHAPES: [Shape; 4] = [Shape::Chain, Shape::Binary, Shape::Binomial, Shape::Fours];
    let mut random = fastrand::Rng::with_seed(4);
    let small = (0..200).map(|_| (0..random.usize(1..9)).map(|_| random.usize(1..9)).collect());
    for sizes in small.chain([vec![256; 391]]).collect::<Vec<Vec<_>>>() {
        let nodes = Arc::new(Nodes::shuffled(&sizes, &mut random));
        let shapes = [(); 2].map(|()| SHAPES[random.usize(..SHAPES.len())]);
        let tree = Tree::by_node(&nodes, shapes, random.usize(..nodes.ranks().len()));
        assert!(rounds(&tree) < tree.size);
        let crosses = |&rank: &usize| {
            tree.parent(rank).is_some_and(|it| nodes.node_of(it) != nodes.node_of(rank))
        };
        assert_eq!((0..tree.size).filter(crosses).count(), sizes.len() - 1);
    }
}

/// The rule as MPIBlib states it, block by block.
#[test]
fn the_binomial_tree_follows_the_block_rule() {
    fn add_block(parent: usize, head: usize, len: usize, edges: &mut Vec<(usize, usize)>) {
        edges.push((parent, head));
        (0..len.ilog2()).for_each(|bit| add_block(head, head + (1 << bit), 1 << bit, edges));
    }
    for size in sizes() {
        let mut expected = Vec::new();
        for len in (0..20).map(|bit| 1 << bit).filter(|len| (size - 1) & len != 0) {
            add_block(0, expected.len() + 1, len, &mut expected);
        }
        let tree = Tree::regular(Shape::Binomial, size, 0);
        let edges = tree.depth_first(0).filter_map(|rank| Some((tree.parent(rank)?, rank)));
        assert!(edges.eq(expected), "size {size}");
    }
}
