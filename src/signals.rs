//! Ending a command when the user asks, or when nobody reads its output any more.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Once};

use judge_core::error::exit;
use judge_report::Console;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// What a second Ctrl-C or SIGTERM does. The first always ends the command in good order.
#[derive(Clone, Copy, PartialEq)]
pub enum SecondSignal {
    EndsAtOnce,
    /// For a command that stops quickly anyway, and has files to take away.
    Waits,
}

pub fn interrupted() -> bool {
    SIGNALLED.load(Relaxed) || Console::write_failure().is_some()
}

/// Goes on after a Ctrl-C that was meant for a command which judge started.
pub fn forget_signal() {
    SIGNALLED.store(false, Relaxed);
}

/// Only the first call has an effect.
pub fn catch_signals(second: SecondSignal) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Without a handler the signal kills judge, and the supervisors still clean up.
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            if second == SecondSignal::EndsAtOnce {
                let code = exit::INTERRUPTED.into();
                let _ = flag::register_conditional_shutdown(signal, code, SIGNALLED.clone());
            }
            let _ = flag::register(signal, SIGNALLED.clone());
        }
        // A file size limit must be an error to report, and not the end of judge.
        let _ = flag::register(SIGXFSZ, Arc::default());
    });
}
