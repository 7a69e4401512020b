//! The ring under loom, which tries every interleaving and reports unsynchronised access.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use loom::cell::UnsafeCell;
use loom::sync::atomic::AtomicU64;

use super::ring::{Consumer, Label, Medium, Producer, Record};

const CELL: usize = 32;

/// Each cell stands for 32 equal bytes, which is all that these tests write.
#[derive(Clone)]
struct Model(Arc<Memory>);

struct Memory {
    words: Vec<AtomicU64>,
    cells: Vec<UnsafeCell<u8>>,
}

// SAFETY: loom checks each access to the cells.
unsafe impl Sync for Memory {}

impl Model {
    fn cells(&self, range: &Range<usize>) -> &[UnsafeCell<u8>] {
        &self.0.cells[range.start / CELL..range.end.div_ceil(CELL)]
    }
}

impl Medium for Model {
    fn len(&self) -> usize {
        self.0.cells.len() * CELL
    }

    fn load(&self, offset: usize, order: Ordering) -> u64 {
        self.0.words[offset / 8].load(order)
    }

    fn store(&self, offset: usize, value: u64, order: Ordering) {
        self.0.words[offset / 8].store(value, order);
    }

    unsafe fn write<R>(&self, range: Range<usize>, fill: impl FnOnce(&mut [u8]) -> R) -> R {
        let mut bytes = vec![0; range.len()];
        let result = fill(&mut bytes);
        for (cell, chunk) in self.cells(&range).iter().zip(bytes.chunks(CELL)) {
            // SAFETY: loom fails the test if this races.
            cell.with_mut(|value| unsafe { *value = chunk[0] });
        }
        result
    }

    unsafe fn read<R>(&self, range: Range<usize>, look: impl FnOnce(&[u8]) -> R) -> R {
        // SAFETY: loom fails the test if this races.
        let cells = self.cells(&range).iter().map(|cell| cell.with(|value| unsafe { *value }));
        look(&cells.flat_map(|value| [value; CELL]).take(range.len()).collect::<Vec<_>>())
    }
}

fn ring(bytes: usize) -> (Producer<Model>, Consumer<Model>) {
    let words = (0..bytes / 8).map(|_| AtomicU64::new(0)).collect();
    let cells = (0..bytes / CELL).map(|_| UnsafeCell::new(0)).collect();
    let model = Model(Arc::new(Memory { words, cells }));
    (Producer::new(model.clone()), Consumer::new(model))
}

fn label(number: u8) -> Label {
    Label { number: number.into(), total: 1000 + usize::from(number) }
}

fn try_push(producer: &mut Producer<Model>, number: u8, len: usize) -> Option<()> {
    producer.push(label(number), len, |room| room.fill(number))
}

fn verify(consumer: &mut Consumer<Model>, record: Record, number: u8, len: usize) {
    assert_eq!(record.label, label(number));
    consumer.consume(record, |bytes| assert_eq!(bytes, vec![number; len]));
}

fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    loop {
        match attempt() {
            Some(value) => return value,
            None => loom::thread::yield_now(),
        }
    }
}

fn check(scenario: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.max_branches = 100_000;
    builder.check(scenario);
}

#[test]
fn the_arena_is_reused_only_after_release() {
    const LENS: [usize; 4] = [640, 8, 640, 1024];
    check(|| {
        let (mut producer, mut consumer) = ring(2048);
        let sender = loom::thread::spawn(move || {
            (1..)
                .zip(LENS)
                .for_each(|(number, len)| until(|| try_push(&mut producer, number, len)));
        });
        for (number, len) in (1..).zip(LENS) {
            let record = until(|| consumer.peek());
            verify(&mut consumer, record, number, len);
        }
        sender.join().unwrap();
    });
}

#[test]
fn a_slot_is_reused_only_after_release() {
    check(|| {
        let (mut producer, mut consumer) = ring(2048);
        (0..4).for_each(|number| try_push(&mut producer, number, 8).unwrap());
        assert!(try_push(&mut producer, 4, 8).is_none());
        let sender = loom::thread::spawn(move || until(|| try_push(&mut producer, 4, 8)));
        for number in 0..5 {
            let record = until(|| consumer.peek());
            verify(&mut consumer, record, number, 8);
        }
        sender.join().unwrap();
    });
}

#[test]
fn random_traffic_arrives_intact_and_an_empty_ring_takes_any_record() {
    check(|| {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut producer, mut consumer) = ring(4096);
        let mut unread = std::collections::VecDeque::new();
        for number in (0..=u8::MAX).cycle().take(1000) {
            let len = random.usize(0..=producer.capacity()) >> random.u32(0..8);
            while try_push(&mut producer, number, len).is_none() {
                let (number, len) = unread.pop_front().expect("an empty ring refused a record");
                let record = consumer.peek().unwrap();
                verify(&mut consumer, record, number, len);
            }
            unread.push_back((number, len));
        }
    });
}
