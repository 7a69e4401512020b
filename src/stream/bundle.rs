//! What travels: runs of records, each behind a header and padded to the header's length.

pub const HEADER_BYTES: usize = 16;
const LEN_BITS: u32 = 24;

/// When a run left its last rank: the low bits of how many drains that rank had finished, and of
/// how many waves it had joined.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stamp(u8);

impl Stamp {
    const PHASE: u8 = 0x80;

    /// The parity of the drains. No rank is more than one drain ahead of another.
    pub fn phase(self) -> u64 {
        u64::from(self.0 & Self::PHASE != 0)
    }

    pub fn after_drain(self) -> Self {
        Self(self.0 ^ Self::PHASE)
    }

    pub fn after_wave(self) -> Self {
        Self(self.0 & Self::PHASE | self.0.wrapping_add(1) & !Self::PHASE)
    }
}

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub stream: u32,
    pub from: usize,
    pub to: usize,
    pub records: &'a [u8],
}

impl Run<'_> {
    /// What it takes in a bundle.
    pub fn footprint(&self) -> usize {
        HEADER_BYTES + self.records.len().next_multiple_of(HEADER_BYTES)
    }

    pub fn header(&self, stamp: Stamp) -> [u8; HEADER_BYTES] {
        let last = u32::from(stamp.0) << LEN_BITS | self.records.len() as u32;
        bytemuck::cast([self.stream, self.from as u32, self.to as u32, last])
    }

    pub fn append_to(&self, bundle: &mut Vec<u8>, stamp: Stamp) {
        let end = bundle.len() + self.footprint();
        bundle.extend_from_slice(&self.header(stamp));
        bundle.extend_from_slice(self.records);
        bundle.resize(end, 0);
    }
}

pub fn runs(mut bundle: &[u8]) -> impl Iterator<Item = (Run<'_>, Stamp)> {
    std::iter::from_fn(move || {
        let (header, rest) = bundle.split_first_chunk::<HEADER_BYTES>()?;
        let [stream, from, to, last]: [u32; 4] = bytemuck::cast(*header);
        let records = &rest[..(last & ((1 << LEN_BITS) - 1)) as usize];
        let run = Run { stream, from: from as usize, to: to as usize, records };
        bundle = &bundle[run.footprint()..];
        Some((run, Stamp((last >> LEN_BITS) as u8)))
    })
}
