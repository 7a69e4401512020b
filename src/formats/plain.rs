//! The fast path: two ids in a common spelling around one separator, read eight digits at a time.
//!
//! It reports nothing. Any line that it declines goes to the general reader, which must give the
//! same ids for those that it accepts.

/// Longer lines are declined, which lets the compiler drop most bounds checks.
const WINDOW: usize = 96;

const POWERS_OF_TEN: [u64; 17] = {
    let mut powers = [1; 17];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// What stands before the source.
#[derive(Clone, Copy)]
pub(super) enum Prefix {
    Nothing,
    /// A row number, as pandas and R write it.
    Index,
    /// The `a` of a DIMACS arc.
    Tag,
}

/// The two ids of the first line of `text`, and the length of that line with its end.
#[inline]
pub(super) fn pair(text: &[u8], prefix: Prefix, separators: [u8; 2]) -> Option<([u64; 2], usize)> {
    let window: &[u8; WINDOW] = text.first_chunk()?;
    let separates = |at: usize| window[at] == separators[0] || window[at] == separators[1];
    let past_separator = |at| separates(at).then_some(at + 1);
    let start = match prefix {
        Prefix::Nothing => 0,
        Prefix::Index => past_separator(id(window)?.1)?,
        Prefix::Tag => window.starts_with(b"a ").then_some(2)?,
    };
    let (source, length) = id(&window[start..])?;
    let start = past_separator(start + length)?;
    let (target, length) = id(&window[start..])?;
    let mut end = start + length;
    if separates(end) {
        // Further columns are skipped, unless they hold a quote or a control character.
        end +=
            window[end..].iter().position(|&byte| byte <= b'"' && byte != b' ' && byte != b'\t')?;
    }
    match window[end..] {
        [b'\n', ..] => Some(([source, target], end + 1)),
        [b'\r', b'\n', ..] => Some(([source, target], end + 2)),
        _ => None,
    }
}

/// The value and length, at most 24, of `12`, `"12"`, `12.0` or `1.200000000000000000e+01`.
#[inline(always)]
fn id(text: &[u8]) -> Option<(u64, usize)> {
    match digits(text) {
        Some((value, length)) if text[length] != b'.' => Some((value, length)),
        _ => dressed_id(text),
    }
}

#[inline(never)]
fn dressed_id(text: &[u8]) -> Option<(u64, usize)> {
    if let [b'"', inner @ ..] = text {
        let (value, length) = digits(inner)?;
        return (inner[length] == b'"').then_some((value, length + 2));
    }
    let (integer, length) = digits(text)?;
    if length == 1 && text[18..].starts_with(b"00e+") {
        let (fraction, 16) = digits(&text[2..])? else { return None };
        let (exponent @ 0..=16, 2) = digits(&text[22..])? else { return None };
        let unit = POWERS_OF_TEN[16 - exponent as usize];
        let scaled = integer * POWERS_OF_TEN[16] + fraction;
        return scaled.is_multiple_of(unit).then_some((scaled / unit, 24));
    }
    text[length..].starts_with(b".0").then_some((integer, length + 2))
}

/// The value and length of a run of 1 to 16 digits. A longer run leaves a digit where a separator should be.
#[inline(always)]
pub(super) fn digits(text: &[u8]) -> Option<(u64, usize)> {
    let (high, length) = leading_digits(*text.first_chunk()?)?;
    if length < 8 {
        return Some((high, length));
    }
    let (low, more) = leading_digits(*text[8..].first_chunk()?).unwrap_or((0, 0));
    Some((high * POWERS_OF_TEN[more] + low, 8 + more))
}

#[inline]
fn leading_digits(bytes: [u8; 8]) -> Option<(u64, usize)> {
    let values = u64::from_le_bytes(bytes) ^ each_byte(b'0');
    // Adding 0x76 sets the top bit of a byte above 9. A carry can only disturb the bytes after the first such.
    let not_digits = (values | values.wrapping_add(each_byte(0x76))) & each_byte(0x80);
    let length = not_digits.trailing_zeros() as usize / 8;
    if length == 0 {
        return None;
    }
    // Shift in leading zeros, then join neighbours: digits into pairs, fours and all eight.
    let ones = values << (64 - 8 * length);
    let twos = (ones.wrapping_mul(10) + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100) + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    let eights = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
    Some((eights, length))
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}
