//! A progress bar on stderr, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::Progress;

const QUIET_TIME: Duration = Duration::from_millis(120);

/// `None` unless someone is watching.
pub fn bar() -> Option<Progress> {
    let state = Mutex::new((None::<Instant>, None::<ProgressBar>));
    let report = move |work: &str, done, total| {
        let (started, shown) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        if work.is_empty() {
            *started = None;
            return shown.take().into_iter().for_each(|bar| bar.finish_and_clear());
        }
        if started.get_or_insert_with(Instant::now).elapsed() < QUIET_TIME {
            return;
        }
        let bar = shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{msg:24} {bar:32} {percent:>3}%");
            ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        if bar.message() != work {
            bar.set_length(total);
            bar.set_message(work.to_owned());
        }
        bar.set_position(done);
    };
    io::stderr().is_terminal().then(|| Arc::new(report) as Progress)
}
