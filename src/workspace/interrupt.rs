//! Ctrl-C and SIGTERM. Once writing has begun, they only ask the run to stop where it can tidy up.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn defer() {
    static HANDLER: Once = Once::new();
    // Without a handler, a signal ends the run at once, as it does before any write.
    HANDLER.call_once(|| drop(ctrlc::set_handler(|| IS_REQUESTED.store(true, Ordering::Relaxed))));
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}
