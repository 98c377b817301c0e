//! Two guards on a long count by halves, whose one exact pass has no spare prime to check it.
//!
//! Symmetry gives the count's last bits, and sampling its first digits. Neither uses the halves.
//! Sampling the covers by cycles is sharp enough to miss a slice, and sampling tours is the fallback.

use super::approximate::sampled;
use super::choose::{Among, Chosen, Task, choose};
use super::covers::ByCovers;
use super::lower::{burnside, fold};
use super::part::{Part, Purpose};
use super::question::Kind;
use crate::base::Context;
use crate::method::{Mode, PlainCount, only_answer, particles, worm};
use crate::{
    Approximation, Board, Error, Estimate, Method, Modulus, Question, Report, Result, Subject,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A count that is expected to take this long is guarded.
const LEAST_SECONDS: f64 = 60.0;
/// The symmetric tours may take this much of that time.
const SYMMETRY_COST: f64 = 0.2;
/// Shares do not say what they took. Their sum is guarded as a count of this many seconds is.
const SHARED_SECONDS: f64 = 3000.0;
/// About what sampling tours takes on boards of 8 to 10 rows.
const SAMPLING_SECONDS: f64 = 3.0;
/// The count may differ from the sampled one by so many standard errors.
const ERRORS: f64 = 6.0;
/// Beyond so many, which chance brings once in 6000 counts, the covers are counted and sampled
/// afresh, to half the error.
const DOUBTFUL_ERRORS: f64 = 4.0;
/// Sampling tours is allowed this fraction more, since a few of its batches may outweigh the rest.
const SLACK: f64 = 0.02;
/// A larger standard error is itself too uncertain to refuse a count.
const MOST_ERROR: f64 = 0.05;

pub(super) struct Guards<'p> {
    part: &'p Part<'p>,
    board: &'p Board,
    /// What the count is expected to take.
    count_seconds: f64,
    /// What the guards by symmetry and by sampling are expected to take.
    seconds: [f64; 2],
    by_covers: Option<ByCovers<'p>>,
    /// The relative error to which the covers are sampled.
    goal: f64,
    context: Context,
}

/// The count of a folded board, and its weight in a congruence.
type Summand<'p> = (i64, Chosen<'p, BigUint>);

impl<'p> Guards<'p> {
    /// There are none unless it is a long, exact count of a whole board's tours by halves. What
    /// is left of it, with any second opinion, is expected to take `seconds_left`.
    pub fn on<A>(chosen: &Chosen<'p, A>, seconds_left: f64, context: &Context) -> Option<Self> {
        let part = chosen.task.part;
        let Subject::Board(board) = part.subject else { return None };
        let Estimate { seconds, saved_seconds, slices, .. } = chosen.price.estimate;
        // A count that resumes is as long as ever, but to add up a finished ledger should be quick.
        let most_seconds = if slices > 0 { f64::MAX } else { seconds_left.max(LEAST_SECONDS) };
        let seconds = (seconds + saved_seconds).min(most_seconds);
        let is_whole =
            chosen.method() == Method::Halves && part.is_single() && are_tours(&part.question);
        let is_guarded = is_whole && chosen.mode.modulus.is_none() && seconds >= LEAST_SECONDS;
        let by_covers = |context: &Context| ByCovers::beside(part, seconds, context);
        is_guarded.then(|| Self::new(part, board, seconds, by_covers, context))
    }

    fn new(
        part: &'p Part,
        board: &'p Board,
        count_seconds: f64,
        by_covers: impl FnOnce(&Context) -> Option<ByCovers<'p>>,
        context: &Context,
    ) -> Self {
        let mut context = context.aside();
        context.checkpoint = None;
        context.spill = None;
        let by_covers = by_covers(&context);
        let sampling = by_covers.as_ref().map_or(SAMPLING_SECONDS, ByCovers::seconds);
        let guards = Self {
            part,
            board,
            count_seconds,
            seconds: [0.0; 2],
            by_covers,
            goal: worm::GOAL,
            context,
        };
        let symmetry =
            guards.first_congruence(|summands, _| Ok(Some(seconds_of(&summands).iter().sum())));
        Self { seconds: [symmetry.ok().flatten().unwrap_or(0.0), sampling], ..guards }
    }

    /// Divides the work, and gives the context of the count, which takes so long and comes first.
    pub fn after(&mut self, seconds: f64, context: &Context) -> Context {
        let count_share = seconds / (seconds + self.seconds.iter().sum::<f64>());
        self.context = self.context.during(count_share..1.0);
        context.during(0.0..count_share)
    }

    /// [Checks](Self::check) the sum of all the shares of a count.
    pub fn check_shared(
        board: &Board,
        question: &Question,
        count: &BigUint,
        context: &Context,
    ) -> Result<Report> {
        let subject = Subject::from(board);
        question.check(&subject)?;
        if !are_tours(question) {
            return Ok(Report::default());
        }
        let part = &Part::single(&subject, question, Purpose::Answer);
        let by_covers = |context: &Context| ByCovers::instead_of(part, context);
        Guards::new(part, board, SHARED_SECONDS, by_covers, context).check(count)
    }

    /// The checks that a count passes, and a warning for each that cannot be made.
    pub fn check(&self, count: &BigUint) -> Result<Report> {
        let mut report = Report::default();
        let mut file = |name, outcome| {
            let skipped = format!("the count on {} has had no check by {name}", self.part.subject);
            match outcome {
                Ok(Some(check)) => report.checks.push(check),
                Ok(None) => report.warnings.push(format!("{skipped}, since none was within reach")),
                Err(error @ (Error::CheckFailed(_) | Error::Cancelled)) => return Err(error),
                // A guard that runs out of room must not cost the count.
                Err(why) => report.warnings.push(format!("{skipped}: {why}")),
            }
            Ok(())
        };
        let phases = self.context.divided(&self.seconds);
        file("symmetry", self.by_symmetry(count, &phases[0]))?;
        file("sampling", self.by_sampling(count, &phases[1]))?;
        Ok(report)
    }

    fn by_symmetry(&self, count: &BigUint, context: &Context) -> Result<Option<String>> {
        let directions = u64::from(self.part.lowered(context)?.directions);
        self.first_congruence(|summands, modulus| {
            let Some(residue) = residue(summands, modulus, context)? else { return Ok(None) };
            let residue = directions * residue;
            let modulus = directions * u64::from(modulus);
            let expected = format!("{residue} modulo {modulus}");
            if count % modulus != residue.into() {
                return Err(failure(count, &format!("the symmetric tours require {expected}")));
            }
            Ok(Some(format!("it is {expected}, as the symmetric tours require")))
        })
    }

    /// Offers `use_it` the summands and the modulus of each congruence that is within reach, the
    /// strongest first, until it makes something of one.
    fn first_congruence<T>(
        &self,
        use_it: impl Fn(Vec<Summand>, u8) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Part { subject, ref question, .. } = *self.part;
        let question =
            &Question { directed: false, distinct: false, symmetry: None, ..question.clone() };
        for weights in burnside::congruences(self.board, question) {
            let mut parts = Vec::new();
            for (weight, subgroup) in &weights.subgroups {
                for folded in fold::fixed_by(self.board, subgroup, question)? {
                    let part = Part::single(subject, question, Purpose::Answer);
                    parts.push((*weight, part.posed_as(folded)));
                }
            }
            if let Some(summands) = self.within_reach(&parts, weights.divisor)?
                && let Some(found) = use_it(summands, weights.divisor)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The ways to count some parts modulo a number, if they fit and are quick enough.
    fn within_reach<'s>(
        &self,
        parts: &'s [(i64, Part)],
        modulus: u8,
    ) -> Result<Option<Vec<Summand<'s>>>> {
        let mode = Mode { modulus: Some(Modulus::new(modulus.into())?), ..Mode::default() };
        let mut seconds_left = SYMMETRY_COST * self.count_seconds;
        let mut summands = Vec::new();
        for (weight, part) in parts {
            let task = Task { part, goal: &PlainCount };
            let Ok(chosen) = choose(task, Among::AllBut(Method::Halves), &mode, &self.context)
            else {
                return self.context.proceed().map(|()| None);
            };
            if !chosen.price.runs_within(seconds_left) {
                return Ok(None);
            }
            seconds_left -= chosen.price.estimate.seconds;
            summands.push((*weight, chosen));
        }
        Ok(Some(summands))
    }

    fn by_sampling(&self, count: &BigUint, context: &Context) -> Result<Option<String>> {
        let value = count.to_f64().unwrap_or(f64::INFINITY);
        let (how, about, slack) = if let Some(about) = self.by_covers(value, context)? {
            ("sampling the covers by cycles", about, 0.0)
        } else {
            let found = sampled(self.part.lowered(context)?, particles::GOAL, context)?;
            let Some(about) = found.filter(|about| about.relative_error <= MOST_ERROR) else {
                return Ok(None);
            };
            ("sampling", about, SLACK)
        };
        let error = about.relative_error;
        let estimate = format!("{about} with a standard error of {:.2}%", 100.0 * error);
        if (value - about.value()).abs() <= (ERRORS * error + slack) * about.value() {
            Ok(Some(format!("it agrees with {how}, which gives {estimate}")))
        } else {
            Err(failure(count, &format!("{how} gives {estimate}")))
        }
    }

    /// What the covers say. If they cast doubt on the count, they are asked again, so that neither
    /// chance nor a flipped bit of their own can refuse it.
    fn by_covers(&self, count: f64, context: &Context) -> Result<Option<Approximation>> {
        let Some(by_covers) = &self.by_covers else { return Ok(None) };
        match by_covers.approximate(self.goal, 0, context)? {
            Some(about) if about.errors_from(count) > DOUBTFUL_ERRORS => {
                Ok(by_covers.approximate(self.goal / 2.0, 1, context)?.or(Some(about)))
            }
            found => Ok(found),
        }
    }
}

/// Neither guard knows of cycles and paths that leave cells out.
fn are_tours(question: &Question) -> bool {
    matches!(question.kind, Kind::Closed | Kind::Open)
}

fn seconds_of(summands: &[Summand]) -> Vec<f64> {
    summands.iter().map(|(_, chosen)| chosen.price.estimate.seconds).collect()
}

/// A weighted sum modulo a number, unless a summand turns out not to fit.
fn residue(summands: Vec<Summand>, modulus: u8, context: &Context) -> Result<Option<u64>> {
    let phases = context.divided(&seconds_of(&summands));
    let mut sum = 0;
    for ((weight, chosen), context) in summands.into_iter().zip(&phases) {
        match only_answer(|each| chosen.run(context, each)) {
            Err(Error::OutOfMemory { .. }) => return Ok(None),
            outcome => sum += weight * outcome?.0.to_i64().expect("it is below the modulus"),
        }
    }
    Ok(Some(sum.rem_euclid(modulus.into()).unsigned_abs()))
}

fn failure(count: &BigUint, but: &str) -> Error {
    Error::CheckFailed(format!(
        "the halves method gives {count}, but {but}; do not trust it, and report this as a fault"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Options};

    /// Uses the guards that a count would have if it were expected to take so long.
    fn with<T>(size: &str, question: &Question, seconds: f64, then: impl Fn(Guards) -> T) -> T {
        let board = size.parse::<Board>().unwrap();
        let subject = Subject::from(&board);
        let part = &Part::single(&subject, question, Purpose::Answer);
        then(Guards::new(part, &board, seconds, |_| None, &Context::default()))
    }

    #[test]
    fn symmetry_gives_the_last_bits() {
        let closed = Question::closed();
        let open = Question::open();
        let corner = Cell::new(0, 0);
        for (size, question, seconds, modulus) in [
            ("6x6", closed.clone(), 1e9, 8),
            ("6x6", closed.clone().directed(), 1e9, 16),
            // Only a congruence that needs no count is within no time.
            ("6x6", closed.clone(), -1.0, 2),
            ("3x10", closed, 1e9, 4),
            ("5x5", open.clone(), 1e9, 8),
            ("3x7", open.clone(), 1e9, 4),
            ("5x5", open.clone().start(corner).directed(), 1e9, 2),
            ("5x5", open.start(corner).end(Cell::new(4, 4)), 1e9, 4),
        ] {
            with(size, &question, seconds, |guards| {
                let right =
                    crate::count(guards.board, &question, &Options::default()).unwrap().value;
                let check = guards.by_symmetry(&right, &guards.context).unwrap().unwrap();
                assert!(check.contains(&format!("modulo {modulus},")), "{size}: {check}");
                let wrong = guards.by_symmetry(&(right + modulus / 2u8), &guards.context);
                assert!(matches!(wrong, Err(Error::CheckFailed(_))), "{size}");
            });
        }
    }

    /// Checks the closed tours, and their sum with each of so many slices lost or doubled, against
    /// covers that are sampled to this error.
    fn faulty_sums_trip_the_covers(size: &str, slices: usize, goal: f64) {
        let board = size.parse::<Board>().unwrap();
        let subject = Subject::from(&board);
        let closed = Question::closed();
        let part = &Part::single(&subject, &closed, Purpose::Answer);
        let by_covers = |context: &Context| ByCovers::beside(part, f64::INFINITY, context);
        let guards =
            Guards { goal, ..Guards::new(part, &board, 0.0, by_covers, &Context::default()) };
        let right = crate::count(&board, &closed, &Options::default()).unwrap().value;
        let check = guards.by_sampling(&right, &guards.context).unwrap().unwrap();
        assert!(check.contains("the covers by cycles"), "{check}");
        let slice = &right / slices;
        for wrong in [&right - &slice, &right + &slice] {
            let outcome = guards.by_sampling(&wrong, &guards.context);
            let keeps_the_count = |why: &str| why.contains(&format!("gives {wrong}, but"));
            assert!(matches!(outcome, Err(Error::CheckFailed(why)) if keeps_the_count(&why)));
        }
    }

    #[test]
    fn a_lost_or_doubled_slice_trips_the_covers() {
        faulty_sums_trip_the_covers("6x6", 32, 0.004);
    }

    #[test]
    #[ignore = "slow: each alarm is confirmed by 80 million covers"]
    fn slow_covers_miss_even_one_slice_of_250() {
        faulty_sums_trip_the_covers("6x6", 250, worm::GOAL);
    }

    #[test]
    fn a_doubtful_count_is_judged_by_a_fresh_and_sharper_sample() {
        with("6x6", &Question::closed(), 0.0, |mut guards| {
            let context = &Context::default();
            guards.by_covers = ByCovers::beside(guards.part, f64::INFINITY, context);
            guards.goal = 0.004;
            let first = guards.by_covers(9862.0, context).unwrap().unwrap();
            let doubtful = first.value() * (1.0 + 4.1 * first.relative_error);
            let second = guards.by_covers(doubtful, context).unwrap().unwrap();
            assert!(first.relative_error > 0.002 && second.relative_error <= 0.002);
        });
    }

    #[test]
    fn the_guards_of_a_finished_ledger_take_long_only_beside_a_long_second_count() {
        let subject = Subject::from(Board::new(6, 6).unwrap());
        let part = &Part::single(&subject, &Question::closed(), Purpose::Answer);
        let context = &Context::default();
        let task = Task { part, goal: &PlainCount };
        let mut chosen =
            choose(task, Among::Only(Method::Halves), &Mode::default(), context).unwrap();
        chosen.price.estimate.slices = 0;
        chosen.price.estimate.saved_seconds = 1e4;
        let allowed = |seconds_left| {
            let guards = Guards::on(&chosen, seconds_left, context).unwrap();
            guards.count_seconds.round()
        };
        assert_eq!([0.0, 5e3, 2e4].map(allowed), [LEAST_SECONDS, 5e3, 1e4]);
    }

    #[test]
    fn a_guard_without_room_is_a_warning() {
        with("5x5", &Question::open(), 1e9, |mut guards| {
            guards.context.memory = Some(1000);
            let report = guards.check(&864u32.into()).unwrap();
            let [warning] = &report.warnings[..] else { panic!("{report:?}") };
            assert!(
                warning.contains("5x5 has had no check by sampling")
                    && warning.contains("`memory`")
            );
        });
    }

    #[test]
    fn sampling_catches_what_symmetry_lets_through() {
        with("5x5", &Question::open(), 1e9, |guards| {
            assert_eq!(guards.check(&864u32.into()).unwrap().checks.len(), 2);
            for wrong in [864 - 96u32, 864 + 96] {
                let outcome = guards.check(&wrong.into());
                assert!(
                    matches!(outcome, Err(Error::CheckFailed(why)) if why.contains("sampling"))
                );
            }
        });
    }
}
