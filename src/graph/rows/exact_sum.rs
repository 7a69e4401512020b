//! Sums of weights that are rounded only once, so that ranks may add some of them in advance and
//! the result still does not depend on who added which.
//!
//! A sum is held as several floats that add up to it exactly (Shewchuk's expansions).

/// No count of terms below this can overflow. The others stay out of the exact part of a sum.
const LARGEST: f64 = 1e280;

/// The rounded sum, and exactly what the rounding has lost (Knuth).
#[inline(always)]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// Some of the terms of a sum, in two floats.
pub struct PartialSum {
    pub high: f64,
    low: f64,
}

impl PartialSum {
    pub fn of(term: f64) -> Self {
        Self { high: term, low: 0.0 }
    }

    /// Gives what does not fit, which stays a term of its own.
    #[inline]
    pub fn add(&mut self, term: f64) -> Option<f64> {
        let fits = self.high.abs() + term.abs() < LARGEST / 2.0;
        if !fits {
            return Some(term);
        }
        let (high, lost) = two_sum(self.high, term);
        let (low, rest) = two_sum(self.low, lost);
        *self = Self { high, low };
        (rest != 0.0).then_some(rest)
    }

    pub fn terms(self) -> impl Iterator<Item = f64> {
        [self.high].into_iter().chain((self.low != 0.0).then_some(self.low))
    }
}

/// The float nearest to the sum. Huge and infinite terms are added to that last, in ascending
/// order. It overwrites the terms.
pub fn exact_sum(terms: &mut [f64]) -> f64 {
    let mut len = terms.len();
    for at in (0..len).rev() {
        if !(..LARGEST).contains(&terms[at].abs()) {
            len -= 1;
            terms.swap(at, len);
        }
    }
    let (ordinary, huge) = terms.split_at_mut(len);
    huge.sort_unstable_by(f64::total_cmp);
    huge.iter().fold(round(expand(ordinary)), |sum, term| sum + term)
}

/// Turns the terms into ascending ones with the same sum, no two of which share a binary digit.
fn expand(terms: &mut [f64]) -> &[f64] {
    let mut len = 0;
    for next in 0..terms.len() {
        let (mut sum, mut kept) = (terms[next], 0);
        for at in 0..len {
            (sum, terms[kept]) = two_sum(sum, terms[at]);
            kept += usize::from(terms[kept] != 0.0);
        }
        (terms[kept], len) = (sum, kept + 1);
    }
    &terms[..len]
}

fn round(expansion: &[f64]) -> f64 {
    let (mut sum, mut terms) = (-0.0, expansion.iter().rev());
    while let Some(&term) = terms.next() {
        let lost;
        (sum, lost) = two_sum(sum, term);
        if lost != 0.0 {
            // Where half a unit was lost, the terms below say on which side of the tie the sum is.
            let is_beyond = terms.next().is_some_and(|next| next.signum() == lost.signum());
            let other = sum + 2.0 * lost;
            return if is_beyond && other - sum == 2.0 * lost { other } else { sum };
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_rounded_sum_of_whole_numbers_however_they_are_grouped() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let (count, bits) = (random.usize(1..12), random.u32(1..53));
            let mut term = |_| i128::from(random.i64(-(1 << bits)..1 << bits)) << random.u32(..70);
            let whole: Vec<i128> = (0..count).map(&mut term).collect();
            let expected = whole.iter().sum::<i128>() as f64;
            let mut terms: Vec<f64> = whole.iter().map(|&it| it as f64).collect();

            let (early, late) = terms.split_at(random.usize(1..=count));
            let (mut partial, mut grouped) = (PartialSum::of(early[0]), late.to_vec());
            grouped.extend(early[1..].iter().filter_map(|&term| partial.add(term)));
            grouped.extend(partial.terms());
            assert_eq!([exact_sum(&mut terms), exact_sum(&mut grouped)], [expected; 2]);
        }
    }

    #[test]
    fn huge_terms_are_left_to_the_end() {
        assert_eq!(PartialSum::of(1.0).add(f64::MAX), Some(f64::MAX));
        assert_eq!(PartialSum::of(f64::INFINITY).add(1.0), Some(1.0));
        assert_eq!(exact_sum(&mut [f64::MAX, 1.0, f64::MAX]), f64::INFINITY);
        assert_eq!(exact_sum(&mut [1.0, f64::NEG_INFINITY, 2.0]), f64::NEG_INFINITY);
    }
}
