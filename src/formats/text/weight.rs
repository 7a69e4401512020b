//! Edge weights, each read as the nearest double.

use super::row;
use crate::formats::error::{Cause, quoted};

/// Reads `0.25`, `-3`, `2.5e-1`, `inf`, Fortran's `2.5D-01`, or `0,25` with a decimal comma.
pub fn parse(text: &[u8]) -> Result<f64, Cause> {
    if text.is_empty() || row::is_comment(text) {
        return Err("the weight is missing".into());
    }
    let parsed = fast_float2::parse::<f64, _>(text).or_else(|_| fast_float2::parse(respelt(text)));
    let flaw = match parsed {
        Ok(_) if could_be_thousands(text) => {
            "has a decimal comma or a thousands separator: write a point, or digits only"
        }
        Ok(weight) if weight.is_infinite() && text.iter().any(u8::is_ascii_digit) => {
            "is too large for a double"
        }
        Ok(weight) if !weight.is_nan() => return Ok(weight),
        _ => "is not a number",
    };
    Err(format!("the weight {} {flaw}", quoted(text)))
}

/// [`parse`] for a fast path, which leaves any unusual spelling to that.
#[inline]
pub fn plain(text: &[u8]) -> Option<f64> {
    fast_float2::parse::<f64, _>(text).ok().filter(|weight| weight.is_finite())
}

/// The weight among the attributes that NetworkX writes, as in `1 2 {'weight': 0.5, 'lanes': 2}`.
pub fn parse_attributes(line: &[u8]) -> Result<f64, Cause> {
    const KEY: &[u8] = b"'weight':";
    let rest = memchr::memmem::find(line, KEY).map_or(&[][..], |at| &line[at + KEY.len()..]);
    let value = rest.split(|byte| b",})".contains(byte)).next().unwrap_or_default().trim_ascii();
    parse(value.strip_prefix(b"np.float64(").unwrap_or(value))
}

fn respelt(text: &[u8]) -> Vec<u8> {
    let usual = |&byte| match byte {
        b',' => b'.',
        b'D' | b'd' => b'e',
        other => other,
    };
    text.iter().map(usual).collect()
}

/// `1,234` could be; `0,234`, `1,23` and `1234,567` could not.
fn could_be_thousands(text: &[u8]) -> bool {
    let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    matches!(unsigned, [b'1'..=b'9', .., b',', _, b'0'..=b'9', _] if unsigned.len() <= 7)
}
