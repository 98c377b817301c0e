//! Tours drawn independently and exactly uniformly from those that `list` would print.
//!
//! A sweep draws a set of edges, and a coin gives it a direction if it needs one. A class under
//! symmetry is met in proportion to its size, so with `distinct` a tour is kept with a probability
//! of one over that. Tours with a given symmetry are picked from their list.

use super::list::Listing;
use super::sweep::Sweep;
use super::{Deadline, Finding, Ground, Request, Tour, obstacle, symmetry};
use crate::{Error, Method, Options, Result};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::ControlFlow;

/// The most sites that the tours of one batch hold together. Each batch takes a sweep.
const BATCH_SITES: usize = 30_000_000;
/// The longest list that symmetric tours are picked from.
const MAX_LISTED: usize = 3_000_000;

/// Draws tours in batches.
pub(crate) struct Sampler<'g, 'r> {
    ground: &'g Ground<'g>,
    request: &'r Request,
    options: &'r Options,
    deadline: &'r Deadline,
    random: ChaCha8Rng,
    source: Source<'g, 'r>,
}

enum Source<'g, 'r> {
    Sweep(Sweep),
    /// A list, and its length.
    List(Listing<'g, 'r>, usize),
}

impl<'g: 'r, 'r> Sampler<'g, 'r> {
    pub fn new(
        ground: &'g Ground<'g>,
        request: &'r Request,
        seed: u64,
        options: &'r Options,
        deadline: &'r Deadline,
    ) -> Result<Finding<Self>> {
        if let Some(reason) = obstacle::on_rectangle(ground, request) {
            return Ok(Err(reason));
        }
        let source = if request.symmetry.is_none() {
            Source::Sweep(Sweep::plan(ground, request, options)?)
        } else if options.method != Method::Auto {
            let why =
                "--method does not go with --symmetry, whose tours are picked from their list";
            return Err(Error::Unsupported(why.into()));
        } else {
            match Listing::new(ground, request, deadline)? {
                Ok(listing) => {
                    let length = length(&listing, deadline)?;
                    Source::List(listing, length)
                }
                Err(reason) => return Ok(Err(reason)),
            }
        };
        let random = ChaCha8Rng::seed_from_u64(seed);
        Ok(Ok(Self { ground, request, options, deadline, random, source }))
    }

    /// From 1 to `most` more tours, or none if no tour exists.
    pub fn batch(&mut self, most: usize) -> Result<Vec<Tour<'g>>> {
        let room = (BATCH_SITES / self.ground.size()).max(1);
        let sweep = match &self.source {
            Source::List(listing, length) => {
                let picks = (0..most.min(room)).map(|_| self.random.random_range(0..*length));
                return pick(listing, picks.collect(), self.deadline);
            }
            Source::Sweep(sweep) => sweep,
        };
        let (ground, request) = (self.ground, self.request);
        let group = if request.distinct { symmetry::proper(ground) } else { Vec::new() };
        // A second sweep costs far more than tours to spare.
        let draws = if request.distinct { most.saturating_add(8).saturating_mul(12) } else { most };
        let mut tours = Vec::new();
        while tours.is_empty() {
            let drawn =
                sweep.draw(draws.min(room), &mut self.random, self.options, self.deadline)?;
            if drawn.is_empty() {
                break;
            }
            for mut sites in drawn {
                if request.both_ways(ground) && self.random.random() {
                    sites = request.reversed(sites);
                }
                let fixing = request.equality().fixing(ground, &group, &sites).len();
                if tours.len() < most && self.random.random_range(0..=group.len()) <= fixing {
                    if request.prefix.is_empty() && request.end.is_none() {
                        sites = request.equality().least(ground, &group, &sites, |_| true);
                    }
                    tours.push(Tour::new(ground, sites, request.extent())?);
                }
            }
        }
        Ok(tours)
    }
}

fn length(listing: &Listing, deadline: &Deadline) -> Result<usize> {
    let mut length = 0;
    listing.visit(deadline, |_| {
        length += 1;
        match length <= MAX_LISTED {
            true => Ok(ControlFlow::Continue(())),
            false => Err(Error::Limit(format!(
                "--symmetry picks from a list of at most {MAX_LISTED} tours, and there are more; \
                 choose a smaller board, or use `find`"
            ))),
        }
    })?;
    Ok(length)
}

/// The tours at these places in the list, in the order of the picks.
fn pick<'g: 'r, 'r>(
    listing: &Listing<'g, 'r>,
    picks: Vec<usize>,
    deadline: &Deadline,
) -> Result<Vec<Tour<'g>>> {
    let mut tours = vec![None; picks.len()];
    let mut waiting: Vec<(usize, usize)> = picks.into_iter().zip(0..).collect();
    waiting.sort_unstable_by(|a, b| b.cmp(a));
    let mut place = 0;
    listing.visit(deadline, |tour| {
        while let Some((_, turn)) = waiting.pop_if(|(pick, _)| *pick == place) {
            tours[turn] = Some(tour.clone());
        }
        place += 1;
        Ok(if waiting.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(tours.into_iter().flatten().collect())
}
