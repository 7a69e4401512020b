//! Broadcast and reduce over a tree that the caller gives.
#![allow(non_camel_case_types)]

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use super::arguments::{Rooted, root_among};
use crate::abi::boundary::call;
use crate::abi::pointers::{self, array, object, output, outputs};
use crate::collectives::{Order, Shape, Tree};
use crate::error::{Class, Result, ensure};
use crate::mpi::{MPI_Comm, MPI_Datatype, MPI_Op};

/// A spanning tree over the ranks 0 to size - 1. It belongs to no communicator, never changes,
/// and may be used by several threads at once.
pub struct graphcomm_tree(Tree);

/// Whether a rank turns to its children in the order of their edges, or in reverse.
#[repr(C)]
pub enum MPIB_child_traverse_order {
    L2R,
    R2L,
}

/// The supplied trees. Position p stands for rank (root + p) mod size.
#[repr(C)]
pub enum graphcomm_tree_shape {
    /// Every position is a child of 0.
    GRAPHCOMM_TREE_FLAT,
    /// The child of p is p + 1.
    GRAPHCOMM_TREE_CHAIN,
    /// The children of p are 2p + 1 and 2p + 2.
    GRAPHCOMM_TREE_BINARY,
    /// The tree of `MPIB_Bcast_binomial`.
    GRAPHCOMM_TREE_BINOMIAL,
}

/// Looks up an enumeration from C, which may hold any `int`.
fn meaning<E, T, const N: usize>(
    name: &str,
    value: MaybeUninit<E>,
    meanings: [(c_int, T); N],
) -> Result<T> {
    const { assert!(size_of::<E>() == size_of::<c_int>()) };
    // SAFETY: the caller passed an `int`.
    let value: c_int = unsafe { std::mem::transmute_copy(&value) };
    let found = meanings.into_iter().find(|entry| entry.0 == value).map(|entry| entry.1);
    found.ok_or_else(|| Class::Arg.because(format!("{value} is not a known {name}")))
}

fn order_of(order: MaybeUninit<MPIB_child_traverse_order>) -> Result<Order> {
    use MPIB_child_traverse_order::{L2R, R2L};
    meaning("order", order, [(L2R as _, Order::FirstToLast), (R2L as _, Order::LastToFirst)])
}

fn shape_of(shape: MaybeUninit<graphcomm_tree_shape>) -> Result<Shape> {
    use graphcomm_tree_shape::*;
    let shapes = [
        (GRAPHCOMM_TREE_FLAT as _, Shape::Flat),
        (GRAPHCOMM_TREE_CHAIN as _, Shape::Chain),
        (GRAPHCOMM_TREE_BINARY as _, Shape::Binary),
        (GRAPHCOMM_TREE_BINOMIAL as _, Shape::Binomial),
    ];
    meaning("shape", shape, shapes)
}

/// # Safety
/// `tree` is null or has room for a pointer.
unsafe fn create(
    size: c_int,
    root: c_int,
    tree: *mut *mut graphcomm_tree,
    make: impl FnOnce(usize, usize) -> Result<Tree>,
) -> Result<()> {
    // SAFETY: the caller's contract.
    let tree = unsafe { output("tree", tree) }?.write(null_mut());
    ensure!(size > 0, Topology, "a tree needs one vertex for each rank, and at least one");
    let made = make(size as usize, root_among(size as usize, root)?)?;
    *tree = Box::into_raw(Box::new(graphcomm_tree(made)));
    Ok(())
}

/// # Safety
/// `tree` is null or lives for `'a`.
unsafe fn borrow<'a>(tree: *const graphcomm_tree) -> Result<&'a Tree> {
    // SAFETY: the caller's contract.
    Ok(&unsafe { array("tree", tree, 1) }?[0].0)
}

/// # Safety
/// The handles are null or valid.
unsafe fn rooted_at(
    tree: &Tree,
    count: c_int,
    datatype: MPI_Datatype,
    comm: MPI_Comm,
) -> Result<Rooted> {
    // SAFETY: the caller's contract.
    let rooted = unsafe { Rooted::new(count, datatype, 0, comm) }?;
    let (spanned, size) = (tree.size, rooted.size);
    if spanned != size {
        rooted.comm.require_intra()?;
    }
    ensure!(spanned == size, Topology, "the tree has {spanned} ranks, the communicator {size}");
    Ok(Rooted { root: tree.root, ..rooted })
}

/// Makes the tree whose edge i leads from `parents[i]` to `children[i]`. Anything but a spanning
/// tree from `root` gives `MPI_ERR_TOPOLOGY`. Local; release it with `graphcomm_tree_free`.
///
/// The tree copies the edges, in a few words for each rank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_tree_create(
    size: c_int,
    root: c_int,
    nedges: c_int,
    parents: *const c_int,
    children: *const c_int,
    tree: *mut *mut graphcomm_tree,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_tree_create", |_| unsafe {
        create(size, root, tree, |size, root| {
            let len = pointers::count("nedges", nedges)?;
            let (from, to) = (array("parents", parents, len)?, array("children", children, len)?);
            Tree::from_edges(size, root, from, to)
        })
    })
}

/// Makes one of the supplied trees. Local; release it with `graphcomm_tree_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_tree_create_shape(
    shape: MaybeUninit<graphcomm_tree_shape>,
    size: c_int,
    root: c_int,
    tree: *mut *mut graphcomm_tree,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_tree_create_shape", |_| unsafe {
        create(size, root, tree, |size, root| Ok(Tree::regular(shape_of(shape)?, size, root)))
    })
}

/// Writes the size - 1 edges, depth first. The arrays have room for `maxedges`. Local.
///
/// Too little room gives `MPI_ERR_TRUNCATE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_tree_edges(
    tree: *const graphcomm_tree,
    maxedges: c_int,
    parents: *mut c_int,
    children: *mut c_int,
) -> c_int {
    call("graphcomm_tree_edges", |_| {
        // SAFETY: the caller's contract.
        let tree = unsafe { borrow(tree) }?;
        let (len, room) = (tree.size - 1, pointers::count("maxedges", maxedges)?);
        ensure!(len <= room, Truncate, "the tree has {len} edges, but maxedges is {room}");
        // SAFETY: the caller's contract.
        let (from, to) =
            unsafe { (outputs("parents", parents, len)?, outputs("children", children, len)?) };
        let edges =
            tree.depth_first(tree.root).filter_map(|child| Some((tree.parent(child)?, child)));
        for (edge, (parent, child)) in edges.enumerate() {
            from[edge].write(parent as c_int);
            to[edge].write(child as c_int);
        }
        Ok(())
    })
}

/// Releases `*tree`, unless it is null, and sets it to null. Local.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_tree_free(tree: *mut *mut graphcomm_tree) -> c_int {
    // SAFETY: the caller's contract; `create` boxed the tree.
    call("graphcomm_tree_free", |_| unsafe {
        let tree = std::mem::replace(object("tree", tree)?, null_mut());
        if !tree.is_null() {
            drop(Box::from_raw(tree));
        }
        Ok(())
    })
}

/// `MPI_Bcast` from the tree's root. Collective, with the same tree on every rank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_tree_bcast(
    tree: *const graphcomm_tree,
    order: MaybeUninit<MPIB_child_traverse_order>,
    buffer: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_tree_bcast", |call| unsafe {
        let (tree, order) = (borrow(tree)?, order_of(order)?);
        rooted_at(tree, count, datatype, comm)?.broadcast(call, Some(tree), order, buffer)
    })
}

/// `MPI_Reduce` to the tree's root. Collective, with the same tree on every rank. An operation
/// that does not commute applies in rank order, whatever the tree and `order`.
///
/// With such an operation, a rank sends its parent one message for each run of consecutive ranks in
/// its subtree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graphcomm_tree_reduce(
    tree: *const graphcomm_tree,
    order: MaybeUninit<MPIB_child_traverse_order>,
    sendbuf: *const c_void,
    recvbuf: *mut c_void,
    count: c_int,
    datatype: MPI_Datatype,
    op: MPI_Op,
    comm: MPI_Comm,
) -> c_int {
    // SAFETY: the caller's contract.
    call("graphcomm_tree_reduce", |call| unsafe {
        let (tree, order) = (borrow(tree)?, order_of(order)?);
        let rooted = rooted_at(tree, count, datatype, comm)?;
        rooted.reduce(call, (Some(tree), order), &rooted.reduction(op)?, sendbuf, recvbuf)
    })
}
