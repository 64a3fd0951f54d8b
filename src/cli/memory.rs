//! Running out of memory, as under `ulimit -v`. The run ends at once, with a message.

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

use mimalloc::MiMalloc;

pub struct Allocator;

// SAFETY: every call is passed on as it is.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { give_up() } else { block }
}

#[cold]
pub fn give_up() -> ! {
    let message = "error: out of memory or threads; raise `ulimit` or lower RAYON_NUM_THREADS\n";
    let _ = std::io::stderr().write_all(message.as_bytes());
    // SAFETY: it takes no pointer. Unlike `exit`, it runs no handler, which might allocate.
    unsafe { libc::_exit(super::TROUBLE.into()) }
}
