//! Measures a sweep by taking its first steps.
//!
//! The states grow so fast that a small share of the work comes within sight of their peak. When
//! half of it is spent, only a few shards go on. They stand for the rest for as long as the slots
//! that divide them are left alone.

use super::key::Key;
use super::schedule::EdgeStep;
use super::setup::SparseSetup;
use super::step::Environment;
use super::sweep::{HashSweep, States, untouched};
use crate::base::Halt;

/// Fewer slots than this have too few patterns for a fair sample.
const DIVIDING_SLOTS: u32 = 5;
/// A slot may be left alone to the end, but a sample is taken through no more steps than this.
const MOST_SAMPLED: usize = 64;
/// If the forecast proves too low, the work may grow with it, up to so many times.
const MOST_OVERRUN: f64 = 4.0;

/// The states after each of the first steps, with no filter. It steps about so many `states` in all.
pub(super) fn rehearse<K: Key>(
    setup: &SparseSetup,
    env: Environment,
    states: f64,
) -> Result<Vec<f64>, Halt> {
    let steps = &setup.schedule.steps[..];
    let forecast = Vec::from_iter(setup.forecast.unfiltered());
    let mut sweep = HashSweep::<K>::new(env, States::start(env)?);
    let mut measured = Vec::new();
    let mut spent = 0.0;
    let mut expected = 0.0;
    let mut ahead = steps;
    let mut is_due = false;
    while let Some((step, rest)) = ahead.split_first().filter(|_| !is_due) {
        let now = sweep.states.len() as f64;
        expected += measured.len().checked_sub(1).map_or(1.0, |last| forecast[last]);
        spent += now;
        is_due = 2.0 * (spent + now) > states * (spent / expected).clamp(1.0, MOST_OVERRUN);
        ahead = if is_due { sampled_steps(rest) } else { rest };
        let passive = untouched(if is_due { ahead } else { &rest[..rest.len().min(1)] });
        sweep.stage(std::slice::from_ref(step), &[], passive)?;
        measured.push(sweep.states.len() as f64);
    }

    let all = sweep.states.len() as f64;
    let work = forecast[measured.len()..][..ahead.len()].iter().sum::<f64>() * spent / expected;
    let wanted = all * (spent / work).min(1.0);
    let mut states_left = MOST_OVERRUN * spent;
    let mut kept = 0.0;
    for shard in &mut sweep.states.shards {
        if kept >= wanted {
            shard.clear();
        }
        kept += shard.iter().map(|slab| slab.len() as f64).sum::<f64>();
    }
    for (number, step) in ahead.iter().enumerate() {
        let next = ahead.get(number + 1..number + 2).unwrap_or_default();
        sweep.stage(std::slice::from_ref(step), &[], untouched(next))?;
        measured.push(sweep.states.len() as f64 * all / kept.max(1.0));
        // The least sample may be a large one.
        states_left -= sweep.states.len() as f64;
        if states_left < 0.0 {
            break;
        }
    }
    Ok(measured)
}

/// The first of some steps, as far as they leave enough slots alone.
fn sampled_steps(steps: &[EdgeStep]) -> &[EdgeStep] {
    let leaves_enough = |&end: &usize| untouched(&steps[..end]).count_ones() >= DIVIDING_SLOTS;
    &steps[..(1..=steps.len().min(MOST_SAMPLED)).take_while(leaves_enough).count()]
}
