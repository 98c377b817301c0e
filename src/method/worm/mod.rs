//! The share of the covers by cycles that are tours, by a Markov chain on the covers of a bipartite
//! graph ([`cover`]). The covers are far easier to count, so this gives the tours to four figures.
//!
//! One chain's covers depend on each other. So the standard error comes from the spread between
//! independent chains, and supposes nothing about how soon a chain forgets.

mod cover;
#[cfg(test)]
mod tests;

use crate::base::Context;
use crate::method::Approximation;
use crate::problem::Problem;
use crate::{Progress, Result};
use cover::Cover;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The relative standard error at which it is content.
pub(crate) const GOAL: f64 = 0.0005;
/// About what that takes on a knight's board of 8 to 10 rows, on one core.
pub(crate) const USUAL_SECONDS: f64 = 20.0;
/// With so many, the standard error is itself right to about a tenth.
const CHAINS: u64 = 64;
/// The worms of each chain between two looks at the error. As many are first let go unseen, which
/// is hundreds of times as long as the chain of a knight's board takes to forget its start.
const ROUND: u64 = 2048;
/// It gives up if [`GOAL`] would take more steps than this, which is about two minutes of one core.
const MOST_STEPS: f64 = 2e10;
/// A round in which one chain takes this many steps shows at once that it would.
const LONGEST_ROUND: u64 = 1 << 23;
/// If every cover that was seen is a tour, the chains do not spread. But a few in as many more may be
/// none, so the error is taken for no less than this over their number.
const UNSEEN: f64 = 10.0;

/// The covers of a problem about tours.
pub(crate) struct Worm {
    start: Cover,
}

struct Chain {
    cover: Cover,
    random: ChaCha8Rng,
}

/// What a chain saw in one round.
struct Seen {
    tours: u64,
    steps: u64,
}

impl Worm {
    /// There is none unless the graph is bipartite and has a cover.
    pub fn on(problem: &Problem) -> Option<Self> {
        Cover::of(problem).map(|start| Self { start })
    }

    /// The share of the covers that are tours, with at most this relative error, or none if tours
    /// are too rare or worms too long. It depends on the goal and the seed alone.
    pub fn share(&self, goal: f64, seed: u64, context: &Context) -> Result<Option<Approximation>> {
        let chain = |number| {
            let random = ChaCha8Rng::seed_from_u64(seed * CHAINS + number);
            Chain { cover: self.start.clone(), random }
        };
        let mut chains = Vec::from_iter((0..CHAINS).map(chain));
        let mut round = || -> Result<Option<Vec<Seen>>> {
            let seen = context.map_in_parallel(&mut chains, |chain| chain.round(context))?;
            context.proceed().map(|()| seen.into_iter().collect())
        };
        if round()?.is_none() {
            return Ok(None);
        }
        let mut tours = [0.0; CHAINS as usize];
        let mut covers = 0.0;
        let mut steps = 0.0;
        let mut fraction = 0.0;
        while let Some(seen) = round()? {
            for (tours, seen) in tours.iter_mut().zip(seen) {
                *tours += seen.tours as f64;
                steps += seen.steps as f64;
            }
            covers += ROUND as f64;
            let Some(share) = Approximation::mean(&tours.map(|tours| (tours / covers).ln())) else {
                break;
            };
            let error = share.relative_error.max(UNSEEN / (covers * CHAINS as f64));
            if steps * (share.relative_error / GOAL).powi(2) > MOST_STEPS {
                break;
            }
            // The error may rise for a while, but the share done does not fall.
            fraction = (goal / error).powi(2).max(fraction);
            context.report(&Progress { fraction, ..Progress::default() });
            if error <= goal {
                return Ok(Some(Approximation { relative_error: error, ..share }));
            }
        }
        Ok(None)
    }
}

impl Chain {
    /// It has nothing to show if the worms are too long, or the work must stop.
    fn round(&mut self, context: &Context) -> Option<Seen> {
        context.proceed().ok()?;
        let mut seen = Seen { tours: 0, steps: 0 };
        for _ in 0..ROUND {
            seen.steps += self.cover.change(LONGEST_ROUND - seen.steps, &mut self.random)?;
            seen.tours += u64::from(self.cover.is_one_cycle());
        }
        Some(seen)
    }
}
