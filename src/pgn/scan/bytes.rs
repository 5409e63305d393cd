//! Looking at eight bytes at once.

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Sets the top bit of the first byte that is below `limit`, and of none before it.
#[inline(always)]
fn below(eight: u64, limit: u8) -> u64 {
    eight.wrapping_sub(ONES * u64::from(limit)) & !eight & ONES << 7
}

#[inline(always)]
fn equal(eight: u64, byte: u8) -> u64 {
    below(eight ^ (ONES * u64::from(byte)), 1)
}

/// How many bytes come before a space or a control character: eight if there is none.
#[inline(always)]
pub fn word_length(eight: u64) -> usize {
    below(eight, b'!').trailing_zeros() as usize / 8
}

/// How many bytes come before a quote, a backslash or a control character. It gives up within eight
/// of the end.
#[inline(always)]
pub fn plain_text_length(text: &[u8]) -> Option<usize> {
    text.as_chunks().0.iter().enumerate().find_map(|(index, &eight)| {
        let eight = u64::from_le_bytes(eight);
        let stops = equal(eight, b'"') | equal(eight, b'\\') | below(eight, b' ');
        (stops != 0).then(|| 8 * index + stops.trailing_zeros() as usize / 8)
    })
}
