//! A quick hash and a set of hashes, for spotting repeated keys.

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_CAPACITY: usize = 32;
/// Bounds the work that keys chosen to collide can cause.
const MAX_PROBES: usize = 128;

/// Hashes `bytes`. It is not keyed, so nothing that rests on it may be worse than a slow path.
pub fn hash(seed: usize, bytes: &[u8]) -> u64 {
    let mix =
        |hash: u64, &byte: &u8| (hash.rotate_left(23) ^ u64::from(byte)).wrapping_mul(MULTIPLIER);
    bytes.iter().fold((seed as u64 + 1).wrapping_mul(MULTIPLIER), mix)
}

/// A set of hashes that may say "seen" wrongly, but never "new".
#[derive(Default)]
pub struct Seen {
    slots: Vec<u64>,
    count: usize,
}

impl Seen {
    /// Forgets everything.
    pub fn clear(&mut self) {
        self.slots.truncate(FIRST_CAPACITY);
        self.slots.fill(0);
        self.count = 0;
    }

    /// Adds a hash, and returns whether it is surely new.
    pub fn insert(&mut self, hash: u64) -> bool {
        if self.count * 2 >= self.slots.len() {
            let larger = vec![0; (self.slots.len() * 2).max(FIRST_CAPACITY)];
            for old in std::mem::replace(&mut self.slots, larger) {
                if old != 0 {
                    self.place(old, usize::MAX);
                }
            }
        }
        let is_new = self.place(hash | 1, MAX_PROBES);
        self.count += usize::from(is_new);
        is_new
    }

    fn place(&mut self, hash: u64, max_probes: usize) -> bool {
        let mask = self.slots.len() - 1;
        for probe in 0..max_probes {
            let slot = &mut self.slots[((hash >> 32) as usize).wrapping_add(probe) & mask];
            if *slot == 0 || *slot == hash {
                return std::mem::replace(slot, hash) == 0;
            }
        }
        false
    }
}
