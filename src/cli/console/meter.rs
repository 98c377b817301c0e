//! Progress: a bar on a terminal, and otherwise a line now and then. A short run shows neither.

use super::pace::Pace;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tourcount::Progress;

/// Shorter work shows no bar, which would only flicker.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
/// Lines stay in a log, so they begin later and come less often than the bar is drawn: each waits
/// for a quarter of the time so far, within these limits.
const LOG_DELAY: Duration = Duration::from_secs(2);
const LONGEST_LOG_INTERVAL: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 100;

pub(super) struct Meter {
    terminal: bool,
    began: Instant,
    state: Mutex<MeterState>,
}

struct MeterState {
    pace: Pace,
    /// Nothing is shown until so long after the beginning.
    due: Duration,
    bar: Option<ProgressBar>,
}

impl Meter {
    pub fn new() -> Self {
        let terminal = std::io::stderr().is_terminal();
        let due = if terminal { BAR_DELAY } else { LOG_DELAY };
        let state = MeterState { pace: Pace::default(), due, bar: None };
        Self { terminal, began: Instant::now(), state: Mutex::new(state) }
    }

    fn state(&self) -> MutexGuard<'_, MeterState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn show(&self, progress: &Progress) {
        let mut state = self.state();
        let now = self.began.elapsed();
        state.pace.observe(progress.fraction, now);
        if now < state.due {
            return;
        }
        let line = state.pace.describe(progress);
        if self.terminal {
            state.due = now + BAR_INTERVAL;
            let bar = state.bar.get_or_insert_with(new_bar);
            bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
            bar.set_message(line);
        } else {
            state.due = now + (now / 4).clamp(LOG_DELAY, LONGEST_LOG_INTERVAL);
            // With standard error closed there is nobody left to tell.
            let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = self.state().bar.take() {
            bar.finish_and_clear();
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:20} {wide_msg}");
    ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is well formed"))
}
