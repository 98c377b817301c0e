//! When a search must stop.

use crate::{Cancel, Error, Options, Result};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A time limit, counted from now, and the interrupt key. The default never passes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deadline {
    limit: Option<(Instant, Duration)>,
    cancel: Cancel,
}

impl Deadline {
    pub fn new(limit: Option<Duration>, cancel: Cancel) -> Self {
        Self { limit: limit.map(|limit| (Instant::now(), limit)), cancel }
    }

    /// Fails with [`Error::Cancelled`] after an interrupt, and with [`Error::Limit`] once the
    /// time is up.
    pub fn proceed(&self) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        match self.limit {
            Some((began, limit)) if began.elapsed() >= limit => Err(Error::Limit(format!(
                "the search gave up after {} s, so the question is open; a longer --timeout may settle it",
                limit.as_secs_f64()
            ))),
            _ => Ok(()),
        }
    }

    /// Runs a counting method, which knows no time limit, and stops it once the deadline passes.
    pub fn enforce<T>(
        &self,
        options: &Options,
        run: impl FnOnce(&Options) -> Result<T>,
    ) -> Result<T> {
        let switch = Cancel::default();
        let options = options.clone().cancel(switch.clone());
        let (running, finished) = mpsc::channel::<()>();
        let outcome = std::thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(Duration::from_millis(50))
                    == Err(RecvTimeoutError::Timeout)
                {
                    if self.proceed().is_err() {
                        switch.cancel();
                    }
                }
            });
            let _running = running;
            run(&options)
        });
        if let Err(Error::Cancelled) = outcome {
            self.proceed()?;
        }
        outcome
    }
}
