//! Work on a thread of its own.
//!
//! Python runs signal handlers only on its main thread, and only when asked. So the caller waits
//! without the GIL, and wakes now and then to look for Ctrl-C and to draw the progress. The worker
//! holds no Python object, and so can be left behind if it is slow to stop.

use crate::cli::console::pace::Pace;
use crate::failure::{Failure, Outcome, guard, in_keywords};
use crate::package::python;
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use tourcount::{Cancel, Error, Options, Progress, Result};

/// How often the caller wakes.
const TICK: Duration = Duration::from_millis(100);
/// Shorter work shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
/// How long interrupted work is waited for, unless it has something to save.
const GRACE: Duration = Duration::from_millis(400);
/// The items that the worker may be ahead by.
const AHEAD: usize = 256;
/// As much as the program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// How the caller wants work to be watched.
#[derive(Clone, Copy, Default)]
pub struct Watch {
    pub quiet: bool,
    pub timeout: Option<Duration>,
    /// Whether it saves a checkpoint when it is interrupted.
    pub saves: bool,
}

pub enum Step<I, T> {
    Item(I),
    Done(T),
}

/// It is cancelled when it is dropped.
pub struct Job<I, T> {
    steps: Receiver<Outcome<Step<I, T>>>,
    cancel: Cancel,
    watch: Watch,
    began: Instant,
    progress: Arc<Mutex<(Option<Progress>, Pace)>>,
    notices: Receiver<String>,
    /// The items that came while it was being stopped.
    pub late: Vec<I>,
    bar: Option<Py<PyAny>>,
    /// When the bar is next to be drawn, as a time since the beginning.
    due: Duration,
}

impl<I: Send + 'static, T: Send + 'static> Job<I, T> {
    pub fn start(
        mut options: Options,
        watch: Watch,
        work: impl FnOnce(&Options, &dyn Fn(I) -> Result<()>) -> Result<T> + Send + 'static,
    ) -> Outcome<Self> {
        let began = Instant::now();
        let cancel = Cancel::default();
        let progress = Arc::<Mutex<(_, Pace)>>::default();
        let latest = Arc::clone(&progress);
        if let Some(limit) = watch.timeout {
            options = options.timeout(limit);
        }
        let options = options.cancel(cancel.clone()).on_progress(move |now| {
            let (progress, pace) = &mut *latest.lock().unwrap_or_else(PoisonError::into_inner);
            pace.observe(now.fraction, began.elapsed());
            *progress = Some(now.clone());
        });
        let (notifier, notices) = mpsc::channel();
        // Once the caller has gone, there is nobody left to tell.
        let options = options.on_notice(move |text| drop(notifier.send(in_keywords(text))));
        let (sender, steps) = mpsc::sync_channel(AHEAD);
        let worker = move || {
            let hand_over = |item| sender.send(Ok(Step::Item(item))).or(Err(Error::Cancelled));
            let result = guard(|| work(&options, &hand_over)).flatten();
            let result = result.map_err(|error| match error {
                Error::Limit(why) if options.has_timed_out() => {
                    Failure(PyTimeoutError::new_err(in_keywords(why)))
                }
                error => error.into(),
            });
            // This unlocks a checkpoint's folder, which the caller's next count may want.
            drop(options);
            let _ = sender.send(result.map(Step::Done));
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(worker).map_err(Error::io("cannot start a thread"))?;
        Ok(Self {
            steps,
            cancel,
            watch,
            began,
            progress,
            notices,
            late: Vec::new(),
            bar: None,
            due: BAR_DELAY,
        })
    }

    /// Waits for the next item, or the result.
    pub fn next(&mut self, py: Python) -> Outcome<Step<I, T>> {
        let step = loop {
            self.attend(py).inspect_err(|_| self.stop(py))?;
            match self.receive(py) {
                Ok(Ok(item @ Step::Item(_))) => return Ok(item),
                Ok(last) => break last,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the work has ended").into());
                }
            }
        };
        self.clear_bar(py);
        step
    }

    /// Gives `each` the items, and waits for the result.
    pub fn finish(&mut self, py: Python, mut each: impl FnMut(I) -> Outcome<()>) -> Outcome<T> {
        loop {
            match self.next(py)? {
                Step::Item(item) => each(item).inspect_err(|_| self.stop(py))?,
                Step::Done(result) => return Ok(result),
            }
        }
    }

    fn receive(&mut self, py: Python) -> Result<Outcome<Step<I, T>>, RecvTimeoutError> {
        let steps = &mut self.steps;
        steps.try_recv().or_else(|_| py.detach(move || steps.recv_timeout(TICK)))
    }

    /// Runs the signal handlers, passes on any notice, and draws the bar.
    fn attend(&mut self, py: Python) -> Outcome<()> {
        py.check_signals()?;
        if self.watch.quiet || self.began.elapsed() < self.due {
            return Ok(());
        }
        self.due = self.began.elapsed() + TICK;
        while let Ok(notice) = self.notices.try_recv() {
            self.clear_bar(py);
            python!(py, _errors.notify).call1((notice,))?;
        }
        let bar = match &self.bar {
            Some(bar) => bar,
            None => self.bar.insert(python!(py, _progress.Bar).call0()?.unbind()),
        };
        let (fraction, details) = {
            let (now, pace) = &*self.progress.lock().unwrap_or_else(PoisonError::into_inner);
            now.as_ref().map(|now| (now.fraction, pace.describe(now))).unzip()
        };
        bar.call_method1(py, "show", (fraction, details, self.began.elapsed().as_secs_f64()))?;
        Ok(())
    }

    fn clear_bar(&mut self, py: Python) {
        // A bar that cannot be cleared is no reason to lose a result.
        let _ = self.bar.take().map(|bar| bar.call_method0(py, "clear"));
    }

    /// Cancels the work and waits a little for it. A save is waited for until a second signal.
    pub fn stop(&mut self, py: Python) {
        self.cancel.cancel();
        self.clear_bar(py);
        let since = Instant::now();
        while (self.watch.saves || since.elapsed() < GRACE) && py.check_signals().is_ok() {
            match self.receive(py) {
                Ok(Ok(Step::Item(item))) => self.late.push(item),
                Err(RecvTimeoutError::Timeout) => {}
                _ => return,
            }
        }
    }
}

impl<I, T> Drop for Job<I, T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
