//! The allocator of every binary: talc, which is smaller and quicker than the default.

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::NonNull;

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE_BYTES: usize = 64 * 1024;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<GrowingMemory, WasmBinning> =
    TalcSyncCell::new_wasm(GrowingMemory { heap_end: None });

/// Grows the memory by an eighth or more. talc's own source adds only the pages that it lacks, and
/// once the memory is large V8 collects garbage at each step, which takes quadratic time.
#[derive(Debug)]
struct GrowingMemory {
    heap_end: Option<NonNull<u8>>,
}

// SAFETY: it allocates nothing.
unsafe impl Source for GrowingMemory {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // If the allocator's own records leave this too short, it asks again.
        let needed = layout.size() / PAGE_BYTES + 1;
        let grow = |pages| Some((memory_grow::<0>(pages), pages)).filter(|it| it.0 != usize::MAX);
        let (first, pages) =
            grow(needed.max(memory_size::<0>() / 8)).or_else(|| grow(needed)).ok_or(())?;
        let (start, bytes) = ((first * PAGE_BYTES) as *mut u8, pages * PAGE_BYTES);
        // SAFETY: the pages are new, so nothing else uses them, and `heap_end` came from `talc`.
        talc.source.heap_end = unsafe {
            match talc.source.heap_end {
                Some(end) if end.as_ptr() == start => {
                    Some(talc.extend(end, start.with_addr(start.addr().saturating_add(bytes))))
                }
                _ => talc.claim(start, bytes),
            }
        };
        Ok(())
    }
}
