//! Hashes for spotting repeated keys and equal changes without keeping their text.

use std::hash::BuildHasher;

/// The hashes of keys. A collision makes a key look repeated, which only costs a slower path.
pub type Seen = foldhash::HashSet<u64>;

/// Hashes `bytes` together with the number of what they belong to.
pub fn hash(owner: usize, bytes: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one((owner, bytes))
}
