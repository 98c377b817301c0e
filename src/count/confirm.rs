//! The second opinion, for every kind of answer: another method if one is within reach, or else
//! the same sweep in another order. It is taken first, so that no answer is handed over before it
//! is confirmed.

use super::choose::{Among, Chosen, Task, choose};
use super::guards::Guards;
use super::price::Price;
use crate::arith::primes::primes_below;
use crate::base::Context;
use crate::method::{Answer, AnswerKind, Emit, Mode, only_answer};
use crate::{Error, Estimate, Method, Modulus, Options, Report, Result};
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;

/// Another method is always worth this long, since it shares less with the first.
const LEAST_PATIENCE_SECONDS: f64 = 60.0;

/// Beyond that it is worth this many times as long as the first takes. What is more than a count
/// is many times as dear to begin with.
fn patience(output: AnswerKind) -> f64 {
    if output == AnswerKind::Count { 50.0 } else { 10.0 }
}

/// A task with its method chosen, and with a second opinion if one is wanted.
pub(super) struct Prepared<'p, A> {
    pub first: Chosen<'p, A>,
    pub second: Option<Opinion<'p, A>>,
}

/// A way to answer again.
pub(super) struct Opinion<'p, A> {
    pub chosen: Chosen<'p, A>,
    /// Completes "counted again ...".
    pub how: String,
}

impl<'p, A: Answer> Prepared<'p, A> {
    pub fn new(task: Task<'p, A>, options: &Options) -> Result<Self> {
        let context = &options.context;
        let first = choose(task, Among::asked(options.method), &task.part.mode(options), context)?;
        let is_wanted = options.double_check && !first.price.is_refused();
        let second = if is_wanted { Opinion::on(&first, context)? } else { None };
        Ok(Self { first, second })
    }

    /// The price of the answer, then that of the second opinion.
    fn prices(&self) -> impl Iterator<Item = &Price> {
        let second = self.second.iter().map(|second| &second.chosen.price);
        std::iter::once(&self.first.price).chain(second)
    }

    pub fn estimate(&self) -> Estimate {
        let total = Estimate::total(self.prices().map(|price| price.estimate.clone()));
        Estimate { method: self.first.method(), ..total }
    }

    /// Refuses the work, before any is done, if it is beyond a limit.
    pub fn admit(&self, context: &Context) -> Result<()> {
        for price in self.prices() {
            price.admit(self.first.task.part.subject, context)?;
        }
        Ok(())
    }

    /// Hands `each` the answers that pass the second opinion and the guards, where there are any.
    pub fn run(self, context: &Context, each: Emit<A>) -> Result<Report> {
        let seconds = self.estimate().seconds;
        let Some(mut guards) = Guards::on(&self.first, seconds, context) else {
            return self.confirm(context, each);
        };
        // The guards come once the count has given back its memory.
        let context = &guards.after(seconds, context);
        let (answer, mut report) = only_answer(|each| self.confirm(context, each))?;
        if let Some(count) = answer.as_count() {
            report.absorb(guards.check(count)?);
        }
        each(0, answer).map(|_| report)
    }

    /// The same for a task with one readout.
    pub fn answer(self, context: &Context) -> Result<(A, Report)> {
        only_answer(|each| self.run(context, each))
    }

    /// Runs both, and hands over the first's answers for as long as they agree.
    fn confirm(self, context: &Context, each: Emit<A>) -> Result<Report> {
        let Self { first, second } = self;
        let Some(Opinion { chosen, how }) = second else {
            let was_wanted = first.mode.double_checked;
            let mut report = first.run(context, each)?;
            if was_wanted {
                report.notes.push("that is a proof, and no method can count this again".into());
            }
            return Ok(report);
        };
        let second_mode = chosen.mode.clone();
        let mut repeated = Vec::new();
        let phases =
            context.divided(&[chosen.price.estimate.seconds, first.price.estimate.seconds]);
        let second_report = chosen.run(&phases[0], &mut |_, answer| {
            repeated.push(answer);
            Ok(ControlFlow::Continue(()))
        })?;
        let method = first.method();
        let mut report = first.run(&phases[1], &mut |place, answer| {
            let expected = answer.clone().map(&|count| second_mode.reduce(count));
            match repeated.get(place) {
                Some(again) if again.agrees_with(&expected) => each(place, answer),
                again => Err(disagreement(method, &answer, &how, again)),
            }
        })?;
        report.absorb(Report { notes: Vec::new(), ..second_report });
        report.checks.push(format!("counted again {how}, with the same result"));
        Ok(Report { method, ..report })
    }
}

impl<'p, A> Opinion<'p, A> {
    /// There is none for an answer that an obstacle settles and no method can reach.
    fn on(first: &Chosen<'p, A>, context: &Context) -> Result<Option<Self>> {
        let method = first.method();
        let reordered = method.abilities().reordered;
        let longest = if reordered.is_some() || method == Method::Auto {
            let seconds = patience(first.task.goal.output()) * first.price.estimate.seconds;
            seconds.max(LEAST_PATIENCE_SECONDS)
        } else {
            f64::INFINITY
        };
        let is_worth_it = |other: &Chosen<A>| {
            // The whole sweep may need many times the disk that the halves do.
            let spills = context.spill.is_some() && other.price.estimate.disk_bytes > 0;
            other.price.runs_within(longest) && !(spills && method == Method::Halves)
        };
        let other = choose(first.task, Among::AllBut(method), &first.mode, context);
        if let Some(chosen) = other.ok().filter(is_worth_it) {
            let how = format!("by the {} method", chosen.method().as_used());
            return Ok(Some(Self { chosen, how }));
        }
        context.proceed()?;
        match reordered {
            Some(sweep) => {
                Self::in_another_order(first.task, sweep, &first.mode, context).map(Some)
            }
            None if method == Method::Auto => Ok(None),
            None => Err(Error::Limit(format!(
                "only the {method} method reaches this count; drop `double_check`"
            ))),
        }
    }

    fn in_another_order(
        task: Task<'p, A>,
        method: Method,
        mode: &Mode,
        context: &Context,
    ) -> Result<Self> {
        let mut mode = Mode { other_order: true, ..mode.clone() };
        let mut how = format!("by the {method} method in another order");
        // A prime shortens only a plain count, and the halves are exact in one pass.
        let prime_saves = task.goal.output() == AnswerKind::Count && method != Method::Halves;
        if mode.modulus.is_none() && prime_saves {
            let prime = fresh_prime(context);
            how += &format!(" modulo the prime {prime}");
            mode.modulus = Some(Modulus::new(prime.into())?);
        }
        Ok(Self { chosen: choose(task, Among::Only(method), &mode, context)?, how })
    }
}

fn disagreement<A: Answer>(method: Method, first: &A, how: &str, second: Option<&A>) -> Error {
    let first = first.as_count().map_or("one result".into(), ToString::to_string);
    let second = second.and_then(A::as_count).map_or("another".into(), ToString::to_string);
    Error::CheckFailed(format!(
        "the {} method gives {first}, but counting again {how} gives {second}; \
         trust neither, and report this as a fault",
        method.as_used()
    ))
}

/// A prime that fits a sweep's narrowest words, and that no other pass uses: those lie just below
/// 2^31. It is random, unless every rank, or a run that resumes, has to pick the same.
fn fresh_prime(context: &Context) -> u64 {
    const LEAST: u64 = 1 << 30;
    let random = if context.needs_dense() { 0 } else { RandomState::new().hash_one(()) };
    primes_below(LEAST + random % (LEAST / 2)).next().expect("there are primes below 2^30")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::count::part::{Part, Purpose};
    use crate::method::{By, Goal, PlainCount};
    use crate::{Board, Question, Subject};
    use std::sync::{Arc, Mutex};

    /// One part for the question on a board, and one that counts twice as many.
    fn right_and_wrong(board: &Subject, question: Question) -> [Part<'_>; 2] {
        [question.clone(), question.directed()].map(|it| Part::single(board, &it, Purpose::Answer))
    }

    /// Answers for one part, with another order on the other part as the second opinion.
    fn reordered<A: Answer>(
        goal: &dyn Goal<A>,
        part: &Part,
        other: &Part,
        sweep: Method,
    ) -> Result<Report> {
        let options = Options::default().method(sweep);
        let context = &options.context;
        let again = Task { part: other, goal };
        let second = Some(Opinion::in_another_order(again, sweep, &Mode::default(), context)?);
        let prepared = Prepared { second, ..Prepared::new(Task { part, goal }, &options)? };
        Ok(prepared.answer(context)?.1)
    }

    #[test]
    fn another_order_confirms_the_answer_and_no_other() {
        let board = Subject::from(Board::new(5, 6).unwrap());
        let [right, wrong] = &right_and_wrong(&board, Question::closed());
        let checks = reordered(&PlainCount, right, right, Method::Sparse).unwrap().checks;
        assert!(checks.iter().any(|check| check.contains("modulo the prime")));
        let bound: crate::method::Bound = &|| Ok(8u8.into());
        for (part, agrees) in [(right, true), (wrong, false)] {
            for outcome in [
                reordered(&PlainCount, part, right, Method::Sparse),
                reordered(&By::Score, part, right, Method::Sparse),
                reordered(&bound, part, right, Method::Sparse),
            ] {
                assert_eq!(outcome.is_ok(), agrees);
                assert!(matches!(outcome, Ok(_) | Err(Error::CheckFailed(_))));
            }
        }
    }

    #[test]
    fn the_halves_are_set_against_the_whole_sweep_or_else_another_order() {
        let board = Subject::from(Board::new(6, 6).unwrap());
        let part = &Part::single(&board, &Question::closed(), Purpose::Answer);
        let options = Options::default().method(Method::Halves).double_check();
        let prepared = Prepared::new(Task { part, goal: &PlainCount }, &options).unwrap();
        let (count, usual) = prepared.answer(&options.context).unwrap();
        assert_eq!(count, 9862u32.into());
        assert!(usual.checks.concat().contains("again by the dense method, "));
        let checks = reordered(&PlainCount, part, part, Method::Halves).unwrap().checks;
        assert!(checks.concat().contains("again by the halves method in another order, "));
    }

    /// A board with no two-colouring, since sampling covers would take seconds.
    fn kings() -> Subject {
        Board::new(4, 4).unwrap().with_piece("king".parse().unwrap()).into()
    }

    #[test]
    fn a_long_count_by_halves_is_guarded() {
        let board = kings();
        let [right, wrong] = &right_and_wrong(&board, Question::closed());
        let options = Options::default().method(Method::Halves);
        let checks = |part, seconds| {
            let mut prepared = Prepared::new(Task { part, goal: &PlainCount }, &options)?;
            prepared.first.task.part = right;
            prepared.first.price.estimate.seconds = seconds;
            Ok(prepared.answer(&options.context)?.1.checks.concat())
        };
        let short = checks(right, 59.0).unwrap();
        let long = checks(right, 60.0).unwrap();
        for guard in ["symmetric tours", "sampling"] {
            assert!(long.contains(guard) && !short.contains(guard), "{long}");
        }
        assert!(matches!(checks(wrong, 60.0), Err(Error::CheckFailed(_))));
    }

    /// The report of a count that is taken for a long one, with these options for the run.
    fn guarded(options: &Options) -> Report {
        let board = kings();
        let part = &Part::single(&board, &Question::closed(), Purpose::Answer);
        let halves = Options::default().method(Method::Halves).double_check();
        let mut prepared = Prepared::new(Task { part, goal: &PlainCount }, &halves).unwrap();
        prepared.first.price.estimate.seconds = 60.0;
        let (count, report) = prepared.answer(&options.context).unwrap();
        assert_eq!(count, 2830u32.into());
        report
    }

    #[test]
    fn progress_runs_once_through_both_counts_and_the_guards() {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let report = guarded(
            &Options::default().on_progress(move |now| log.lock().unwrap().push(now.fraction)),
        );
        let seen = seen.lock().unwrap();
        assert!(report.warnings.is_empty() && seen.is_sorted(), "{seen:?}");
        assert!(seen[0] < 0.01 && seen[seen.len() - 1] > 0.99, "{seen:?}");
    }
}
