//! Looking at many bytes at once.

use wide::u8x32;

/// How many bytes come before a space or a control character: seven at most.
#[inline(always)]
pub fn word_length(eight: u64) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // The first such byte is the first whose top bit the subtraction sets.
    let stops = eight.wrapping_sub(ONES * u64::from(b'!')) & !eight & ONES << 7;
    (stops | 1 << 63).trailing_zeros() as usize / 8
}

/// How many bytes come before the `}` of `{ [%clk 0:03:00] }`, which Lichess writes after nearly every move.
pub const CLOCK_LENGTH: usize = 17;

#[inline(always)]
pub fn opens_with_clock(text: &[u8]) -> bool {
    let Some((start, rest)) = text.split_first_chunk() else { return false };
    let Some([time @ .., b' ', b'}']) = rest.first_chunk::<10>() else { return false };
    // Digits and the colon share their high four bits.
    let shape = u64::from_le_bytes(*time) & 0xFFF0_F0F0_F0F0_F0F0;
    start == b"{ [%clk " && shape == u64::from_le_bytes(*b"0000000]")
}

/// How many bytes come before a `}` or a quote.
#[inline(always)]
pub fn comment_length(text: &[u8]) -> Option<usize> {
    first_stop(text, |run| (equal(run, b'}') | equal(run, b'"')).to_bitmask())
}

/// How many bytes come before the second that is a quote, a backslash or a control character. The first
/// must be among the first 64. It gives up on a shorter text, and within 32 of the end.
#[inline(always)]
pub fn tag_length(text: &[u8]) -> Option<usize> {
    let stops =
        |run| (equal(run, b'"') | equal(run, b'\\') | within(run, 0, b' ' - 1)).to_bitmask();
    // Lines are so often about 32 bytes long that a branch on that would be mispredicted.
    let [first, second, ..] = text.as_chunks().0 else { return None };
    let near = u64::from(stops(u8x32::from_array(*first)))
        | u64::from(stops(u8x32::from_array(*second))) << 32;
    match near & near.wrapping_sub(1) {
        0 => Some(64 + first_stop(&text[64..], stops)?),
        later => Some(later.trailing_zeros() as usize),
    }
}

/// How many ASCII letters and digits a text begins with: 32 at most.
#[inline(always)]
pub fn name_length(text: &[u8]) -> Option<usize> {
    let run = u8x32::from_array(*text.first_chunk()?);
    let is_of_name = within(run | u8x32::splat(0x20), b'a', b'z') | within(run, b'0', b'9');
    Some(is_of_name.to_bitmask().trailing_ones() as usize)
}

#[inline(always)]
fn equal(run: u8x32, byte: u8) -> u8x32 {
    run.simd_eq(u8x32::splat(byte))
}

#[inline(always)]
fn within(run: u8x32, low: u8, high: u8) -> u8x32 {
    (run - u8x32::splat(low)).simd_le(u8x32::splat(high - low))
}

/// The offset of the first byte that `stops` marks. It gives up within 32 of the end.
#[inline(always)]
fn first_stop(text: &[u8], stops: impl Fn(u8x32) -> u32) -> Option<usize> {
    let mut at = 0;
    loop {
        match stops(u8x32::from_array(*text[at..].first_chunk()?)) {
            0 => at += 32,
            stops => return Some(at + stops.trailing_zeros() as usize),
        }
    }
}
