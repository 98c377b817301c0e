//! The share of the work that is done, as the threads add to it.
//!
//! Work comes in *steps*, such as a stage. Each is given a share of the whole beforehand, by its
//! forecast time, and fills that share as it gets through its own amount of counts or bytes. So the
//! share done never falls, and a step that outlasts its forecast takes nothing from the next.

use crate::Progress;
use crate::base::Context;
use std::sync::{Mutex, MutexGuard};

/// Within a step, progress is reported whenever it has grown by this share of the whole.
const NOTICEABLE: f64 = 1e-3;

pub(crate) struct Gauge<'a> {
    context: &'a Context,
    reading: Mutex<Reading>,
}

#[derive(Default)]
struct Reading {
    progress: Progress,
    /// The share that was last reported, and the one at which the step under way ends.
    reported: f64,
    end: f64,
    /// The share for each unit of the step's amount.
    rate: f64,
}

impl<'a> Gauge<'a> {
    pub fn new(context: &'a Context, progress: Progress) -> Self {
        let end = progress.fraction;
        Self { context, reading: Mutex::new(Reading { progress, reported: end, end, rate: 0.0 }) }
    }

    fn reading(&self) -> MutexGuard<'_, Reading> {
        self.reading.lock().expect("no thread panicked")
    }

    /// The share that is left.
    pub fn left(&self) -> f64 {
        1.0 - self.reading().progress.fraction
    }

    /// Begins a step with this `share` of the whole, and this `amount` to get through.
    pub fn begin(&self, share: f64, amount: f64) {
        let mut reading = self.reading();
        reading.end = (reading.progress.fraction + share).min(1.0);
        reading.rate = share / amount.max(1.0);
    }

    /// Adds to what the step under way has got through.
    pub fn did(&self, amount: f64) {
        if self.context.on_progress.is_none() {
            return;
        }
        let Reading { progress, reported, end, rate } = &mut *self.reading();
        progress.fraction = (progress.fraction + amount * *rate).min(*end);
        if progress.fraction >= *reported + NOTICEABLE {
            *reported = progress.fraction;
            self.context.report(progress);
        }
    }

    /// Ends the step under way, and reports that with a `change` of the place or the memory.
    pub fn end(&self, change: impl FnOnce(&mut Progress)) {
        let Reading { progress, reported, end, .. } = &mut *self.reading();
        progress.fraction = *end;
        *reported = *end;
        change(progress);
        self.context.report(progress);
    }
}

/// Divides an `amount` among some items, in proportion to their weights.
pub(crate) fn apportion<T>(
    amount: f64,
    items: Vec<T>,
    weight: impl Fn(&T) -> usize,
) -> Vec<(f64, T)> {
    let weights = Vec::from_iter(items.iter().map(weight));
    let each = amount / weights.iter().sum::<usize>().max(1) as f64;
    weights.into_iter().map(|weight| each * weight as f64).zip(items).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    #[test]
    fn a_step_fills_its_own_share_and_no_more() {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let mut context = Context::default();
        context.on_progress = Some(Arc::new(move |now| log.lock().unwrap().push(now.fraction)));
        let gauge = Gauge::new(&context, Progress::default());
        gauge.begin(0.5, 1024.0);
        for amount in [1.0, 255.0, 5000.0] {
            gauge.did(amount);
        }
        gauge.begin(0.25, 1024.0);
        gauge.end(|_| {});
        assert_eq!(*seen.lock().unwrap(), [0.125, 0.5, 0.75]);
    }
}
