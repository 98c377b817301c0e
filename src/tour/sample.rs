//! Tours drawn independently and exactly uniformly from those that `list` would print.
//!
//! A sweep draws a set of edges, and a coin gives it a direction if it needs one. A class under
//! symmetry is met in proportion to its size, so with `distinct` a tour is kept with a probability
//! of one over that. Tours with a given symmetry are picked from their list.

use super::list::Enumeration;
use super::sweep::{BATCH_SITES, BestTours, SWEPT, SweepSampler};
use super::{NoTour, Site, Stream, Tour, Tours};
use crate::{Error, Method, Options, Result};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::ControlFlow;

/// The longest list that symmetric tours are picked from.
const MAX_LISTED: usize = 3_000_000;
/// With `distinct`, as few as one tour in 8 is kept. More than that are drawn, since a second sweep
/// costs far more than tours to spare.
const DRAWS_PER_CLASS: usize = 12;
const SPARE_CLASSES: usize = 8;

impl Tours {
    /// Draws `count` of them, independently and exactly uniformly, or proves that there is none.
    /// The same seed and version give the same tours, as long as the same sweep fits in memory.
    ///
    /// ```
    /// use tourcount::{Graph, Options, Question, tour::Tours};
    ///
    /// let cycles = Tours::new(Graph::dodecahedron(), &Question::closed())?;
    /// let drawn = cycles.sample(3, 2024, &Options::default())??.into_vec()?;
    /// assert!(drawn.len() == 3 && drawn.iter().all(|tour| tour.length() == 20));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the options' time or memory runs out, or their method draws no tours.
    pub fn sample(
        &self,
        count: usize,
        seed: u64,
        options: &Options,
    ) -> Result<Result<Stream, NoTour>> {
        if count == 0 {
            return Ok(Ok(Stream::new(|_| Ok(()))));
        }
        if let Some(tours) = self.spanning(options)? {
            return tours.sample(count, seed, options);
        }
        let source = match Supply::new(self, options)? {
            Ok(source) => source,
            Err(none) => return Ok(Err(none)),
        };
        let random = ChaCha8Rng::seed_from_u64(seed);
        let tours = if let Supply::Best(best) = &source { &best.tours } else { self }.clone();
        let mut batches = Batches { tours, options: options.clone(), random, source };
        let mut batch = batches.batch(count)?;
        let mut left = count;
        if batch.is_empty() {
            return Ok(Err(self.none(SWEPT)));
        }
        Ok(Ok(Stream::new(move |each| {
            loop {
                for tour in batch {
                    left -= 1;
                    if each(tour)?.is_break() || left == 0 {
                        return Ok(());
                    }
                }
                batch = batches.batch(left)?;
            }
        })))
    }
}

enum Supply {
    Swept(SweepSampler),
    Best(BestTours),
    /// A list, and its length.
    List(Enumeration, usize),
}

impl Supply {
    fn new(tours: &Tours, options: &Options) -> Result<Result<Self, NoTour>> {
        if let Some(none) = tours.ruled_out() {
            return Ok(Err(none));
        }
        if tours.symmetry.is_none() && tours.open_criterion().is_some() {
            let best = BestTours::new(tours, true, options)?;
            return Ok(best.map(Self::Best).ok_or_else(|| tours.none(SWEPT)));
        }
        if tours.symmetry.is_none() {
            return Ok(Ok(Self::Swept(SweepSampler::new(tours, options)?)));
        }
        if options.method != Method::Auto {
            let why =
                "`method` does not go with `symmetry`, whose tours are picked from their list";
            return Err(Error::Unsupported(why.into()));
        }
        match Enumeration::new(tours, options)? {
            Ok(enumeration) => {
                length(&enumeration).map(|length| Ok(Self::List(enumeration, length)))
            }
            Err(none) => Ok(Err(none)),
        }
    }
}

/// Draws tours in batches.
struct Batches {
    tours: Tours,
    options: Options,
    random: ChaCha8Rng,
    source: Supply,
}

impl Batches {
    /// From 1 to `most` more tours, or none if no tour exists.
    fn batch(&mut self, most: usize) -> Result<Vec<Tour>> {
        let Self { tours, options, random, source } = self;
        let subject = &*tours.subject;
        let equality = tours.equality();
        let room = (BATCH_SITES / subject.size()).max(1);
        type Drawing<'a> = &'a dyn Fn(usize, &mut ChaCha8Rng) -> Result<Vec<Vec<Site>>>;
        let draw: Drawing = match &*source {
            Supply::List(enumeration, length) => {
                let picks = (0..most.min(room)).map(|_| random.random_range(0..*length));
                return pick(enumeration, picks.collect());
            }
            Supply::Swept(sweep) => &|count, random| sweep.draw(count, random, options),
            Supply::Best(best) => &|count, random| best.draw(count, random, &options.context),
        };
        let group = tours.group();
        let with_spares = most.saturating_add(SPARE_CLASSES).saturating_mul(DRAWS_PER_CLASS);
        let draws = if tours.distinct { with_spares } else { most };
        let mut kept = Vec::new();
        while kept.is_empty() {
            let drawn = draw(draws.min(room), random)?;
            if drawn.is_empty() {
                break;
            }
            for mut sites in drawn {
                if tours.both_ways() && random.random() {
                    sites = tours.reversed(sites);
                }
                let fixing = equality.fixing(subject, &group, &sites).len();
                if kept.len() < most && random.random_range(0..=group.len()) <= fixing {
                    if tours.distinct || tours.prefix.is_empty() && tours.end.is_none() {
                        sites = tours.oriented(equality.least(subject, &group, &sites, |_| true));
                    }
                    kept.push(tours.tour(sites)?);
                }
            }
        }
        Ok(kept)
    }
}

fn length(enumeration: &Enumeration) -> Result<usize> {
    let mut length = 0;
    enumeration.visit(&mut |_| {
        length += 1;
        if length <= MAX_LISTED {
            return Ok(ControlFlow::Continue(()));
        }
        Err(Error::Limit(format!(
            "`symmetry` picks from a list of at most {MAX_LISTED} tours, and there are more; \
                 choose a smaller board, or find a single tour"
        )))
    })?;
    Ok(length)
}

/// The tours at these places in the list, in the order of the picks.
fn pick(enumeration: &Enumeration, picks: Vec<usize>) -> Result<Vec<Tour>> {
    let mut tours = vec![None; picks.len()];
    let mut waiting: Vec<(usize, usize)> = picks.into_iter().zip(0..).collect();
    waiting.sort_unstable_by(|a, b| b.cmp(a));
    let mut place = 0;
    enumeration.visit(&mut |tour| {
        while let Some((_, turn)) = waiting.pop_if(|(pick, _)| *pick == place) {
            tours[turn] = Some(tour.clone());
        }
        place += 1;
        Ok(if waiting.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(tours.into_iter().flatten().collect())
}
