//! Whole numbers, read exactly: no floating point, so that no id changes on its way in.

use crate::formats::error::{Cause, quoted};

/// `%g`, `%e` and spreadsheets round to six or seven digits. Fewer were written by choice, as in `1e+05`.
const DIGITS_OF_A_ROUNDED_NUMBER: usize = 6;

/// Reads `12`, `+12`, `12.0` or `1.2e+01`. `what` names the number in a message.
#[inline]
pub fn whole(text: &[u8], what: &str) -> Result<u64, Cause> {
    if (1..20).contains(&text.len()) && text.iter().all(u8::is_ascii_digit) {
        return Ok(text.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')));
    }
    if text.is_empty() {
        return Err(format!("the {what} is missing"));
    }
    Decimal::split(text)
        .ok_or_else(|| why_not_a_number(text))
        .and_then(|decimal| decimal.value())
        .map_err(|flaw| format!("the {what} {} {flaw}", quoted(text)))
}

/// Whether this was meant as a number, good or bad: `-1`, `1,5`, `12x` and `NaN` were; a date was not.
pub fn is_number_like(text: &[u8]) -> bool {
    const MISSING: [&[u8]; 7] = [b"nan", b"inf", b"na", b"n/a", b"#n/a", b"null", b"none"];
    let (_, unsigned) = split_sign(text);
    let (digits, rest) = split_digits(unsigned.strip_prefix(b".").unwrap_or(unsigned));
    if digits.is_empty() {
        return MISSING.iter().any(|word| word.eq_ignore_ascii_case(unsigned));
    }
    !matches!(rest, [b'-' | b'/' | b':', b'0'..=b'9', ..])
}

/// Whether this is a single number in some country's spelling, whole or not.
pub fn is_numeric(text: &[u8]) -> bool {
    is_number_like(text)
        && text.iter().all(|byte| byte.is_ascii_digit() || b"+-.,eE".contains(byte))
}

fn why_not_a_number(text: &[u8]) -> &'static str {
    if text.first().is_some_and(u8::is_ascii_digit) && !text.iter().any(u8::is_ascii_alphabetic) {
        "is not a whole number: write digits only, with no decimal comma or thousands separator"
    } else {
        "is not a number"
    }
}

struct Decimal<'a> {
    negative: bool,
    integer: &'a [u8],
    fraction: &'a [u8],
    exponent: isize,
}

impl<'a> Decimal<'a> {
    fn split(text: &'a [u8]) -> Option<Self> {
        let (negative, text) = split_sign(text);
        let (integer, text) = split_digits(text);
        let (fraction, text) = text.strip_prefix(b".").map_or((&[][..], text), split_digits);
        let exponent = match text {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => str::from_utf8(exponent).ok()?.parse().ok()?,
            _ => return None,
        };
        (integer.len() + fraction.len() > 0).then_some(Self {
            negative,
            integer,
            fraction,
            exponent,
        })
    }

    fn value(&self) -> Result<u64, &'static str> {
        const TOO_LARGE: &str = "is too large for 64 bits";
        if self.negative {
            return Err("is negative");
        }
        let written = self.integer.len() + self.fraction.len();
        let before_point = self.integer.len().saturating_add_signed(self.exponent);
        let mut digits = self.integer.iter().chain(self.fraction);
        let value = digits
            .by_ref()
            .take(before_point)
            .try_fold(0u64, |sum, digit| sum.checked_mul(10)?.checked_add(u64::from(digit - b'0')))
            .ok_or(TOO_LARGE)?;
        if digits.any(|&digit| digit != b'0') {
            return Err("is fractional, not a whole number");
        }
        if before_point <= written || value == 0 {
            return Ok(value);
        }
        let scale =
            u32::try_from(before_point - written).ok().and_then(|zeros| 10u64.checked_pow(zeros));
        let value = scale.and_then(|scale| value.checked_mul(scale)).ok_or(TOO_LARGE)?;
        if written >= DIGITS_OF_A_ROUNDED_NUMBER {
            return Err("has lost its last digits to rounding: save the file with every digit");
        }
        Ok(value)
    }
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
