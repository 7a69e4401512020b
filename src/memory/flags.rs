//! Byte flags as bits.

/// Bit i says whether `flags[i]` is there and is not zero, for the first 64.
#[inline]
pub fn nonzero_bits(flags: &[u8]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(flags) = flags.first_chunk::<64>() {
        use std::arch::x86_64::{__m128i, _mm_cmpeq_epi8, _mm_movemask_epi8, _mm_setzero_si128};
        let quarters: [__m128i; 4] = bytemuck::pod_read_unaligned(flags);
        // SAFETY: every x86-64 has SSE2.
        let zeros =
            |quarter| unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(quarter, _mm_setzero_si128())) };
        return !quarters.into_iter().rfold(0, |bits, quarter| bits << 16 | zeros(quarter) as u64);
    }
    flags.iter().take(64).rfold(0, |bits, &flag| bits << 1 | u64::from(flag != 0))
}
