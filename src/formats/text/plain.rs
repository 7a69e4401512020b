//! The fast path: numbers in a common spelling around one separator, read eight digits at a time.
//!
//! It reports nothing. Any line that it declines goes to the general reader, which must give the
//! same numbers for those that it accepts.

/// Longer lines are declined, which lets the compiler drop most bounds checks.
const WINDOW: usize = 128;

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
pub enum Prefix {
    Nothing,
    /// A row number, as pandas and R write it.
    Index,
    /// A letter, such as the `a` of a DIMACS arc.
    Tag(u8),
}

#[derive(Clone, Copy)]
pub struct RowPattern {
    pub prefix: Prefix,
    pub separators: [u8; 2],
    pub weight_ends_row: bool,
    /// How many commas may follow the cells that are read, if a header row says.
    pub spare_commas: Option<usize>,
    /// Until one is not. Trying in vain would slow down a file of long weights.
    pub weights_are_short: bool,
}

/// The two ids of the first line of `text`, the weight after them or else 0, and the length of that
/// line with its end.
#[inline(always)]
pub fn edge<const WEIGHTED: bool>(
    text: &[u8],
    pattern: &mut RowPattern,
) -> Option<([u64; 2], f64, usize)> {
    let window: &[u8; WINDOW] = text.first_chunk()?;
    let [one, other] = pattern.separators;
    let separates = |byte: u8| byte == one || byte == other;
    let past_separator = |at: usize| separates(window[at]).then_some(at + 1);
    let start = match pattern.prefix {
        Prefix::Nothing => 0,
        Prefix::Index => past_separator(id(window)?.1)?,
        Prefix::Tag(tag) => window.starts_with(&[tag, b' ']).then_some(2)?,
    };
    let (source, length) = id(&window[start..])?;
    let start = past_separator(start + length)?;
    let (target, length) = id(&window[start..])?;
    let (mut end, mut weight) = (start + length, 0.0);
    if WEIGHTED {
        let start = past_separator(end)?;
        let text = &window[start..];
        let short = if pattern.weights_are_short { short_decimal(text) } else { None };
        pattern.weights_are_short = short.is_some();
        let (value, length) = short.or_else(|| any_weight(text))?;
        (end, weight) = (start + length, value);
    }
    let next = *window.get(end)?;
    if next == b'\n' {
        return Some(([source, target], weight, end + 1));
    }
    let goes_on = separates(next) && !(WEIGHTED && pattern.weight_ends_row && next == b',');
    let length = line_length(window, end, goes_on)?;
    let commas = || window[end..length].iter().filter(|&&byte| byte == b',').count();
    pattern.spare_commas.is_none_or(|most| commas() <= most).then_some((
        [source, target],
        weight,
        length,
    ))
}

/// The id that begins the first line of `text`, and the length of that line with its end.
#[inline]
pub fn vertex(text: &[u8]) -> Option<(u64, usize)> {
    let window: &[u8; WINDOW] = text.first_chunk()?;
    let (id, end) = id(window)?;
    Some((id, line_length(window, end, matches!(window[end], b' ' | b'\t'))?))
}

/// Hands `visit` the leading ids of `line` that a space follows, and gives the rest of it.
#[inline]
pub fn take_spaced<E>(
    mut line: &[u8],
    mut visit: impl FnMut(u64) -> Result<(), E>,
) -> Result<&[u8], E> {
    while let Some((id, length)) = digits(line).filter(|&(_, end)| line.get(end) == Some(&b' ')) {
        visit(id)?;
        line = &line[length + 1..];
    }
    Ok(line)
}

/// Further columns after `end` are skipped, unless they hold a quote or a control character.
#[inline(always)]
fn line_length(window: &[u8; WINDOW], mut end: usize, has_more_columns: bool) -> Option<usize> {
    if has_more_columns {
        end +=
            window[end..].iter().position(|&byte| byte <= b'"' && byte != b' ' && byte != b'\t')?;
    }
    match window[end..] {
        [b'\n', ..] => Some(end + 1),
        [b'\r', b'\n', ..] => Some(end + 2),
        _ => None,
    }
}

/// The value and length of `12` or `0.731`. Up to 15 digits and their power of ten are exact as
/// doubles, so the quotient is rounded as the full parser would round it.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    let text: &[u8; 32] = text.first_chunk()?;
    let (integer, length) = match *text {
        [digit @ b'0'..=b'9', b'.', ..] => (u64::from(digit - b'0'), 1),
        _ => leading_digits(*text.first_chunk()?).filter(|&(_, length)| length < 8)?,
    };
    if text[length] != b'.' {
        return (text[length] < b'0').then_some((integer as i64 as f64, length));
    }
    let (fraction, decimals) = digits(&text[length + 1..])?;
    let (scale, end) = (POWERS_OF_TEN[decimals], length + 1 + decimals);
    (length + decimals <= 15 && text[end] < b'0')
        .then(|| ((integer * scale + fraction) as i64 as f64 / scale as i64 as f64, end))
}

#[inline(never)]
fn any_weight(text: &[u8]) -> Option<(f64, usize)> {
    // Matrices leave a space where a minus sign would be.
    let padding = usize::from(text.starts_with(b" "));
    let (value, length) = fast_float2::parse_partial::<f64, _>(&text[padding..]).ok()?;
    value.is_finite().then_some((value, padding + length))
}

/// The value and length, at most 24, of `12`, `"12"`, `12.0` or `1.200000000000000000e+01`.
#[inline(always)]
fn id(text: &[u8]) -> Option<(u64, usize)> {
    match digits(text) {
        Some((value, length)) if length < 16 && text[length] != b'.' => Some((value, length)),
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
    if length == 16 {
        // A hash has up to 20 digits.
        let (low, more @ 0..=4) = digits(&text[16..]).unwrap_or((0, 0)) else { return None };
        return Some((integer.checked_mul(POWERS_OF_TEN[more])?.checked_add(low)?, 16 + more));
    }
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
fn digits(text: &[u8]) -> Option<(u64, usize)> {
    let (high, length) = leading_digits(*text.first_chunk()?)?;
    if length < 8 {
        return Some((high, length));
    }
    let (low, more) = leading_digits(*text[8..].first_chunk()?).unwrap_or((0, 0));
    Some((high * POWERS_OF_TEN[more] + low, 8 + more))
}

#[inline(always)]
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
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let eights = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
    Some((eights, length))
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}
