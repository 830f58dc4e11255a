//! Finds the end of a run of plain text in a string.

/// The first place from `at` with a backslash, a control character or either of `stops`, or else
/// the end. Most of a reply's bytes pass through here.
#[inline(always)]
pub fn find_string_stop(bytes: &[u8], mut at: usize, stops: [u8; 2]) -> usize {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    {
        while let Some(block) = bytes.get(at..).and_then(|rest| rest.first_chunk()) {
            let found = stops_in(block, stops);
            if found != 0 {
                return at + found.trailing_zeros() as usize;
            }
            at += 16;
        }
        // A stream is always near its end, where the last block is taken and its head ignored.
        if let Some(block) = bytes.last_chunk().filter(|_| at < bytes.len()) {
            let found = (stops_in(block, stops) | 1 << 16) >> (at + 16 - bytes.len());
            return at + found.trailing_zeros() as usize;
        }
    }
    while let Some(&byte) = bytes.get(at) {
        if byte < 0x20 || byte == b'\\' || byte == stops[0] || byte == stops[1] {
            break;
        }
        at += 1;
    }
    at
}

/// A bit for each byte of `block` at which [`find_string_stop`] stops.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn stops_in(block: &[u8; 16], stops: [u8; 2]) -> u32 {
    use core::arch::wasm32::*;
    // SAFETY: `block` is sixteen readable bytes, and this load needs no alignment.
    let block = unsafe { v128_load(block.as_ptr().cast()) };
    let is = |byte| u8x16_eq(block, u8x16_splat(byte));
    let special = v128_or(is(b'\\'), u8x16_lt(block, u8x16_splat(0x20)));
    u8x16_bitmask(v128_or(special, v128_or(is(stops[0]), is(stops[1])))).into()
}
