//! Where `tracing` events go: warnings to the user, and with `JUDGE_LOG` the decisions too.

use std::collections::HashSet;
use std::fmt::Debug;

use judge_core::model::Severity;
use judge_report::Console;
use parking_lot::Mutex;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// Prints each warning once, however often the file behind it is read.
#[derive(Default)]
struct Warnings {
    printed: Mutex<HashSet<String>>,
}

impl<S: Subscriber> Layer<S> for Warnings {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut message = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| message = format!("{value:?}"));
        if self.printed.lock().insert(message.clone()) {
            Console::warn(Severity::Warning, message);
        }
    }
}

/// `JUDGE_LOG` is a level, such as `debug`, or a list such as `judge_toolchain::cache=debug`.
pub fn start() {
    let wanted = std::env::var("JUDGE_LOG").ok().filter(|text| !text.is_empty());
    let log = wanted.map(|text| {
        let everything = Targets::new().with_default(Level::DEBUG);
        let targets = if text == "1" { everything } else { text.parse().unwrap_or(everything) };
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_filter(targets)
    });
    let warnings = Warnings::default().with_filter(LevelFilter::WARN);
    // This fails only if the program that embeds judge has a subscriber, which then gets the events.
    let _ = tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(warnings).with(log),
    );
}
