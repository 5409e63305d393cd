//! Looking at eight bytes at once.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const TOPS: u64 = ONES << 7;

/// Sets the top bit of the first byte that is below `limit`, and of none before it.
#[inline(always)]
fn below(eight: u64, limit: u8) -> u64 {
    eight.wrapping_sub(ONES * u64::from(limit)) & !eight & TOPS
}

#[inline(always)]
fn equal(eight: u64, byte: u8) -> u64 {
    below(eight ^ (ONES * u64::from(byte)), 1)
}

/// Sets the top bit of each byte that is in a range of ASCII.
#[inline(always)]
fn within(eight: u64, low: u8, high: u8) -> u64 {
    let at_least = |limit: u8| (eight | TOPS) - ONES * u64::from(limit);
    at_least(low) & !at_least(high + 1) & !eight & TOPS
}

/// How many bytes come before a space, a control character or a `)`: eight if there is none.
#[inline(always)]
pub fn word_length(eight: u64) -> usize {
    (below(eight, b'!') | equal(eight, b')')).trailing_zeros() as usize / 8
}

/// How many bytes come before a `}` or a quote. It gives up within eight of the end.
#[inline(always)]
pub fn comment_length(text: &[u8]) -> Option<usize> {
    first_stop(text, |eight| equal(eight, b'}') | equal(eight, b'"'))
}

/// How many bytes come before a quote, a backslash or a control character. It gives up within eight
/// of the end.
#[inline(always)]
pub fn plain_text_length(text: &[u8]) -> Option<usize> {
    first_stop(text, |eight| equal(eight, b'"') | equal(eight, b'\\') | below(eight, b' '))
}

/// How many ASCII letters and digits a text begins with. It gives up within eight of the end.
#[inline(always)]
pub fn name_length(text: &[u8]) -> Option<usize> {
    first_stop(text, |eight| {
        !(within(eight | (ONES * 0x20), b'a', b'z') | within(eight, b'0', b'9')) & TOPS
    })
}

/// The offset of the first byte whose top bit `stops` sets.
#[inline(always)]
fn first_stop(text: &[u8], stops: impl Fn(u64) -> u64) -> Option<usize> {
    text.as_chunks().0.iter().enumerate().find_map(|(index, &eight)| {
        let stops = stops(u64::from_le_bytes(eight));
        (stops != 0).then(|| 8 * index + stops.trailing_zeros() as usize / 8)
    })
}
