//! The built-in operations as Rust functions on Rust types.

use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Sub};

use bytemuck::{Pod, cast, pod_read_unaligned};

use super::vectorised::{ChooseLoop, Loop};
use crate::mpi::{Builtin, Kind, LongDouble};

/// A loop that is compiled once for each element type and operation.
pub trait Visitor {
    type Output;

    /// A `T` is one packed operand. An element of the datatype may hold several.
    fn visit<T: Pod, F: Fn(T, T) -> T + Copy>(self, combine: F) -> Self::Output;
}

#[derive(Clone, Copy)]
pub(super) struct Kernel {
    op: Builtin,
    kind: Kind,
    pub size: usize,
    pub combine: Loop,
}

impl Kernel {
    /// `None` if the operation is not defined on the type.
    #[inline]
    pub fn new(op: Builtin, kind: Kind, size: usize) -> Option<Self> {
        let combine = Self::select(op, kind, size, ChooseLoop)?;
        Some(Self { op, kind, size, combine })
    }

    pub fn visit<V: Visitor>(self, visitor: V) -> Option<V::Output> {
        Self::select(self.op, self.kind, self.size, visitor)
    }

    #[inline(always)]
    fn select<V: Visitor>(op: Builtin, kind: Kind, size: usize, visitor: V) -> Option<V::Output> {
        use Builtin::{BitAnd, BitOr, BitXor, LogicalAnd, LogicalOr, LogicalXor, Max, Min};
        match (kind, op, size) {
            (Kind::Signed, Max | Min, 1) => extreme::<i8, V>(op, visitor),
            (Kind::Signed, Max | Min, 2) => extreme::<i16, V>(op, visitor),
            (Kind::Signed, Max | Min, 4) => extreme::<i32, V>(op, visitor),
            (Kind::Signed, Max | Min, 8) => extreme::<i64, V>(op, visitor),
            // Nothing but a comparison tells a wrapping signed integer from an unsigned one.
            (Kind::Signed | Kind::Unsigned, _, size)
            | (Kind::Logical, LogicalAnd | LogicalOr | LogicalXor, size)
            | (Kind::Byte, BitAnd | BitOr | BitXor, size) => match size {
                1 => integer::<u8, V>(op, visitor),
                2 => integer::<u16, V>(op, visitor),
                4 => integer::<u32, V>(op, visitor),
                8 => integer::<u64, V>(op, visitor),
                _ => None,
            },
            (Kind::Real, _, 4) => real::<f32, V>(op, visitor),
            (Kind::Real, _, 8) => real::<f64, V>(op, visitor),
            (Kind::LongDouble, _, 16) => extreme::<LongDouble, V>(op, visitor),
            (Kind::Complex, _, 8) => complex::<f32, V>(op, visitor),
            (Kind::Complex, _, 16) => complex::<f64, V>(op, visitor),
            (Kind::IntegerAndInt, _, 6) => located::<i16, i32, 6, V>(op, visitor),
            (Kind::IntegerAndInt, _, 8) => located::<i32, i32, 8, V>(op, visitor),
            (Kind::IntegerAndInt, _, 12) => located::<i64, i32, 12, V>(op, visitor),
            (Kind::RealAndInt, _, 8) => located::<f32, i32, 8, V>(op, visitor),
            (Kind::RealAndInt, _, 12) => located::<f64, i32, 12, V>(op, visitor),
            (Kind::LongDoubleAndInt, _, 20) => located::<LongDouble, i32, 20, V>(op, visitor),
            (Kind::TwoReals, _, 8) => located::<f32, f32, 8, V>(op, visitor),
            (Kind::TwoReals, _, 16) => located::<f64, f64, 16, V>(op, visitor),
            _ => None,
        }
    }
}

trait Integer:
    Pod + Ord + From<bool> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! wrapping {
    ($($integer:ty),+) => {$(
        impl Integer for $integer {
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )+};
}
wrapping!(u8, u16, u32, u64);

trait Real: Pod + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    type Bits: Integer;
}
impl Real for f32 {
    type Bits = u32;
}
impl Real for f64 {
    type Bits = u64;
}

#[inline(always)]
fn is_nan<T: PartialOrd>(value: &T) -> bool {
    value.partial_cmp(value).is_none()
}

fn extreme<T: Pod + PartialOrd, V: Visitor>(op: Builtin, visitor: V) -> Option<V::Output> {
    match op {
        Builtin::Max => Some(visitor.visit(|a: T, b| if b > a || is_nan(&b) { b } else { a })),
        Builtin::Min => Some(visitor.visit(|a: T, b| if b < a || is_nan(&b) { b } else { a })),
        _ => None,
    }
}

/// A maximum or a minimum whose bits depend on no order. `pick` gives its first operand unless the
/// second is better, so asking both ways round gives both zeros, of which `merge` chooses a sign.
/// NaNs win, and merge their payloads.
#[inline(always)]
fn symmetric<T: Real>(
    [a, b]: [T; 2],
    pick: impl Fn(T, T) -> T,
    merge: impl Fn(T::Bits, T::Bits) -> T::Bits,
) -> T {
    let bits = cast::<T, T::Bits>;
    let bits_if_nan = |value| if is_nan(&value) { bits(value) } else { false.into() };
    let ordered = merge(bits(pick(a, b)), bits(pick(b, a)));
    cast(if is_nan(&a) | is_nan(&b) { bits_if_nan(a) | bits_if_nan(b) } else { ordered })
}

fn integer<T: Integer, V: Visitor>(op: Builtin, visitor: V) -> Option<V::Output> {
    let truth = |value: T| value != T::zeroed();
    Some(match op {
        Builtin::Sum => visitor.visit(T::plus),
        Builtin::Prod => visitor.visit(T::times),
        Builtin::LogicalAnd => visitor.visit(move |a, b| T::from(truth(a) & truth(b))),
        Builtin::LogicalOr => visitor.visit(move |a, b| T::from(truth(a) | truth(b))),
        Builtin::LogicalXor => visitor.visit(move |a, b| T::from(truth(a) ^ truth(b))),
        Builtin::BitAnd => visitor.visit(T::bitand),
        Builtin::BitOr => visitor.visit(T::bitor),
        Builtin::BitXor => visitor.visit(T::bitxor),
        _ => return extreme::<T, V>(op, visitor),
    })
}

fn real<T: Real, V: Visitor>(op: Builtin, visitor: V) -> Option<V::Output> {
    let larger = |a: T, b: T| if b > a { b } else { a };
    let smaller = |a: T, b: T| if b < a { b } else { a };
    match op {
        Builtin::Sum => Some(visitor.visit(T::add)),
        Builtin::Prod => Some(visitor.visit(T::mul)),
        Builtin::Max => Some(visitor.visit(move |a, b| symmetric([a, b], larger, BitAnd::bitand))),
        Builtin::Min => Some(visitor.visit(move |a, b| symmetric([a, b], smaller, BitOr::bitor))),
        _ => None,
    }
}

fn complex<T: Real, V: Visitor>(op: Builtin, visitor: V) -> Option<V::Output> {
    match op {
        Builtin::Sum => Some(visitor.visit(|[a, b]: [T; 2], [c, d]| [a + c, b + d])),
        Builtin::Prod => {
            Some(visitor.visit(|[a, b]: [T; 2], [c, d]| [a * c - b * d, a * d + b * c]))
        }
        _ => None,
    }
}

/// Pairs of a value and an index, packed into `N` bytes. A NaN wins. Equal values, or two NaNs,
/// keep the lower index.
fn located<T: Pod + PartialOrd, I: Pod + PartialOrd, const N: usize, V: Visitor>(
    op: Builtin,
    visitor: V,
) -> Option<V::Output> {
    match op {
        Builtin::MaxLoc => Some(visitor.visit(best_pair::<T, I, N, true>)),
        Builtin::MinLoc => Some(visitor.visit(best_pair::<T, I, N, false>)),
        _ => None,
    }
}

#[inline(always)]
fn best_pair<T: Pod + PartialOrd, I: Pod + PartialOrd, const N: usize, const LARGEST: bool>(
    left: [u8; N],
    right: [u8; N],
) -> [u8; N] {
    let split = |pair: &[u8; N]| -> (T, I) {
        let (value, index) = pair.split_at(size_of::<T>());
        (pod_read_unaligned(value), pod_read_unaligned(index))
    };
    let ((a, i), (b, j)) = (split(&left), split(&right));
    let right_wins = match b.partial_cmp(&a) {
        Some(Ordering::Equal) => j < i,
        Some(order) => order.is_gt() == LARGEST,
        None => is_nan(&b) && (!is_nan(&a) || j < i),
    };
    if right_wins { right } else { left }
}
