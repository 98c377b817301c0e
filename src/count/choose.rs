//! The choice of method, for every kind of answer: ask the methods in order, and take the quickest
//! that fits. If an obstacle settles the question, none is asked. The offers that may be the best
//! are measured before the choice is final.

use super::part::Part;
use super::price::{Price, is_endless};
use crate::base::Context;
use crate::method::{Abilities, Answer, AnswerKind, BoxedSetup, Emit, Goal, METHODS, Mode, Role};
use crate::{Error, Estimate, Method, Report, Result};
use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Instant;

/// A count this quick is not worth more estimates.
const QUICK_SECONDS: f64 = 0.01;
/// What it costs, per cell, to list a board's moves and ask the sweeps for their estimates.
const LISTING_SECONDS: f64 = 1e-5;
/// A count this long is worth asking again the methods that saw no promise in it.
const LONG_SECONDS: f64 = 10.0;
/// An offer that is forecast to take up to so many times as long as the best may be better.
const CLOSE: f64 = 3.0;
/// Measuring an offer may take this share of the best one's time, within these limits.
const MEASURING_SHARE: f64 = 0.05;
const LEAST_MEASURING_SECONDS: f64 = 0.002;
const MOST_MEASURING_SECONDS: f64 = 0.25;

/// The methods to choose from. Here `Method::Auto` stands for an obstacle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Among {
    All,
    Only(Method),
    AllBut(Method),
}

impl Among {
    /// What a user means by the option `method`.
    pub fn asked(method: Method) -> Self {
        if method == Method::Auto { Self::All } else { Self::Only(method) }
    }

    fn includes(self, method: Method) -> bool {
        match self {
            Self::All => true,
            Self::Only(named) => method == named,
            Self::AllBut(shunned) => method != shunned,
        }
    }

    pub fn role(self) -> Role {
        match self {
            Self::All => Role::Candidate,
            Self::Only(_) => Role::Named,
            Self::AllBut(_) => Role::Alternative,
        }
    }
}

/// A goal, and the part for which it is to be reached.
pub(super) struct Task<'p, A> {
    pub part: &'p Part<'p>,
    pub goal: &'p dyn Goal<A>,
}

impl<A> Clone for Task<'_, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Task<'_, A> {}

/// What asking the methods comes to.
enum Resolution<'p, A> {
    /// Each set of edges that the setup counts stands for so many answers.
    Setup { setup: BoxedSetup<'p, A>, directions: u8 },
    /// There is nothing to count, for this reason.
    Obstacle(&'static str),
    /// A low estimate is already beyond the limits, so no setup was made.
    OutOfReach,
}

impl<A> Resolution<'_, A> {
    fn is_doubtful(&self) -> bool {
        matches!(self, Self::Setup { setup, .. } if setup.is_doubtful())
    }
}

/// The way to do a task, and its price.
pub(super) struct Chosen<'p, A> {
    pub task: Task<'p, A>,
    pub mode: Mode,
    pub price: Price,
    resolution: Resolution<'p, A>,
}

impl<A> Chosen<'_, A> {
    pub fn method(&self) -> Method {
        self.price.estimate.method
    }
}

impl<A: Answer> Chosen<'_, A> {
    /// Hands `each` the part's answers. The price must have been admitted.
    pub fn run(self, context: &Context, each: Emit<A>) -> Result<Report> {
        let began = Instant::now();
        let method = self.method();
        let Self { task, mode, resolution, .. } = self;
        let is_doubtful = resolution.is_doubtful();
        let mut answered = 0;
        let finished = match resolution {
            Resolution::Setup { setup, directions } => setup.run(context, &mut |place, sets| {
                let flow = each(place, sets.map(&|count| mode.reduce(count * directions)))?;
                answered = place + 1;
                Ok(flow)
            }),
            Resolution::Obstacle(why) => {
                for place in 0..task.part.readouts() {
                    context.proceed()?;
                    if each(place, task.goal.nothing())?.is_break() {
                        break;
                    }
                }
                Ok(Report {
                    notes: vec![format!("the count is 0 because {why}")],
                    ..Report::default()
                })
            }
            Resolution::OutOfReach => unreachable!("it is never admitted"),
        };
        // A count that is double-checked must be made by the method that the check was chosen for.
        let may_fall_back = mode.role == Role::Candidate && !mode.double_checked;
        let rest: Emit<A> = &mut |place, answer| {
            if place < answered { Ok(ControlFlow::Continue(())) } else { each(place, answer) }
        };
        let report = match finished {
            Ok(report) => Report { method, ..report },
            Err(Error::Overflow(_)) if may_fall_back => {
                let other = choose(task, Among::AllBut(method), &mode, context)?;
                other.price.admit(task.part.subject, context)?;
                other.run(context, rest)?
            }
            // Its forecast was too low, and another method may fit.
            Err(full @ Error::OutOfMemory { .. }) if may_fall_back && is_doubtful => {
                let other = choose(task, Among::AllBut(method), &mode, context);
                context.proceed()?;
                let other = other.ok().filter(|other| other.price.runs_within(f64::INFINITY));
                other.ok_or(full)?.run(context, rest)?
            }
            Err(error) => return Err(error.without_fallback()),
        };
        Ok(Report { seconds: began.elapsed().as_secs_f64(), ..report })
    }
}

/// Chooses a method. If none can run, the choice is the one that comes nearest, and
/// [`Price::admit`] refuses it.
pub(super) fn choose<'p, A>(
    task: Task<'p, A>,
    among: Among,
    mode: &Mode,
    context: &Context,
) -> Result<Chosen<'p, A>> {
    context.proceed()?;
    let output = task.goal.output();
    if let Among::Only(method) = among {
        method.require(output)?;
        require_long_runs(method, context)?;
    }
    let mode = Mode { role: among.role(), ..mode.clone() };
    let mut contest = Contest {
        task,
        mode,
        context,
        offers: Vec::new(),
        unwilling: Vec::new(),
        refusal: None,
        is_over: false,
    };
    if among.includes(Method::Auto)
        && let Some(why) = task.part.obstacle()
    {
        contest.enter(Resolution::Obstacle(why), Estimate { fits: true, ..Estimate::default() });
        contest.is_over = true;
    }
    for method in &METHODS {
        let is_able = method.gives(output) && (method.long_runs || !context.needs_dense());
        if is_able && among.includes(method.method) && !contest.is_over {
            contest.ask(method);
        }
    }
    contest.insist();
    contest.measure();
    context.proceed()?;
    contest.winner(among)
}

fn require_long_runs(method: Method, context: &Context) -> Result<()> {
    if method.abilities().long_runs || !context.needs_dense() {
        return Ok(());
    }
    let need = match context.team {
        Some(_) => "`mpi` needs the dense method",
        None => "`checkpoint` needs the dense or the halves method",
    };
    Err(Error::Unsupported(format!("{need}; drop `method={method}`")))
}

/// The offers so far, and the most telling refusal.
struct Contest<'p, 'c, A> {
    task: Task<'p, A>,
    mode: Mode,
    context: &'c Context,
    offers: Vec<Chosen<'p, A>>,
    /// The methods that declined the problem, but might not if they were named.
    unwilling: Vec<&'static Abilities>,
    refusal: Option<Error>,
    /// Whether an offer was made that no later method can beat.
    is_over: bool,
}

impl<'p, A> Contest<'p, '_, A> {
    /// Asks a method for its offer. It lists the moves only if it must.
    fn ask(&mut self, method: &'static Abilities) {
        let Self { task, context, .. } = *self;
        let mode = self.mode.clone();
        if let Some(prepare) = task.goal.on_strip(method) {
            let Some(strip) = task.part.strip() else { return };
            return match strip.and_then(|strip| prepare(strip, mode, context)) {
                Ok(setup) => self.offer(setup, 1),
                Err(refusal) => self.refuse(refusal),
            };
        }
        if self.is_quick_enough() {
            return;
        }
        let is_unbeatable = Cell::new(false);
        match self.low_estimate(method, &is_unbeatable) {
            Some(Ok(low)) if is_endless(&low) => {
                self.is_over = low.fits && is_unbeatable.get();
                return self.enter(Resolution::OutOfReach, low);
            }
            Some(Err(why)) => return self.decline(method, why),
            _ => {}
        }
        let lowered = match task.part.lowered(context) {
            Ok(lowered) => lowered,
            Err(refusal) => return self.refuse(refusal),
        };
        match task.goal.prepare(method, &lowered.problem, mode, context) {
            Ok(setup) => self.offer(setup, lowered.directions),
            Err(why) => {
                if self.mode.role == Role::Candidate && matches!(why, Error::Unsupported(_)) {
                    self.unwilling.push(method);
                }
                self.decline(method, why);
            }
        }
    }

    /// Unless the best offer is quick, asks the unwilling as if they had been named.
    fn insist(&mut self) {
        let Self { task, context, .. } = *self;
        if self.is_over || self.best().is_some_and(|best| best.price.runs_within(LONG_SECONDS)) {
            return;
        }
        for method in std::mem::take(&mut self.unwilling) {
            let Ok(lowered) = task.part.lowered(context) else { return };
            let mode = Mode { role: Role::Named, ..self.mode.clone() };
            if let Ok(setup) = task.goal.prepare(method, &lowered.problem, mode, context) {
                self.offer(setup, lowered.directions);
            }
        }
    }

    /// Has the best offer measured, and then each that comes close to whichever is the best by then.
    fn measure(&mut self) {
        let mut unmeasured = Vec::from_iter(0..self.offers.len());
        while let Some(place) = self.best_of(unmeasured.iter().copied()) {
            unmeasured.retain(|&other| other != place);
            let best = self.best().filter(|best| best.price.runs_within(f64::INFINITY));
            let to_beat = best.map_or(f64::INFINITY, |best| best.price.estimate.seconds);
            let Chosen { price, resolution, .. } = &mut self.offers[place];
            let Estimate { seconds, fits, .. } = price.estimate;
            let effort = MEASURING_SHARE * seconds.min(to_beat);
            let may_win = (fits || !price.is_refused()) && seconds <= CLOSE * to_beat;
            if let Resolution::Setup { setup, .. } = resolution
                && (may_win || setup.may_be_far_quicker())
                && effort >= LEAST_MEASURING_SECONDS
            {
                setup.measure(effort.min(MOST_MEASURING_SECONDS), self.context);
                *price =
                    Price::new(setup.estimate(), self.mode.role, setup.is_doubtful(), self.context);
            }
        }
    }

    /// The place of the best among some offers; of equals, the first.
    fn best_of(&self, places: impl Iterator<Item = usize>) -> Option<usize> {
        let rank = |place: usize| self.offers[place].price.rank();
        places.reduce(|best, next| if rank(next) < rank(best) { next } else { best })
    }

    fn best(&self) -> Option<&Chosen<'p, A>> {
        self.best_of(0..self.offers.len()).map(|place| &self.offers[place])
    }

    /// Whether the best offer takes less time than it would to ask for another. Only counts are
    /// cut short so: the other answers have few methods, and a sample depends on which one draws.
    fn is_quick_enough(&self) -> bool {
        let asking = QUICK_SECONDS + self.task.part.unlisted_cells() as f64 * LISTING_SECONDS;
        let is_quick = |best: &Chosen<A>| best.price.runs_within(asking);
        self.task.goal.output() == AnswerKind::Count && self.best().is_some_and(is_quick)
    }

    /// What a method that was not named would take at least, if that can be told without listing
    /// the moves. It also tells whether the method `is_unbeatable` on a section of the board.
    fn low_estimate(
        &self,
        method: &Abilities,
        is_unbeatable: &Cell<bool>,
    ) -> Option<Result<Estimate>> {
        if self.mode.role == Role::Named {
            return None;
        }
        self.task.part.forecast(&|section| {
            let setup = self.task.goal.prepare(method, section, self.mode.clone(), self.context)?;
            is_unbeatable.set(setup.is_unbeatable());
            Ok(setup.estimate())
        })
    }

    /// That one method does not apply is no news to a user who named none, unless a long run
    /// leaves no other: the dense method takes all that the halves do.
    fn decline(&mut self, method: &Abilities, why: Error) {
        let is_the_last_resort = self.context.needs_dense() && method.method == Method::Dense;
        if is_the_last_resort && matches!(why, Error::Unsupported(_)) {
            let why = "`checkpoint` and `mpi` serve only tours and undirected covers, and \
                       `checkpoint` also the cycles and paths of one board; count without them";
            self.refuse(Error::Unsupported(why.into()));
        } else if is_the_last_resort || self.mode.role == Role::Named {
            self.refuse(why.without_fallback());
        }
    }

    /// That a limit is passed says more than that some method does not apply.
    fn refuse(&mut self, refusal: Error) {
        if matches!(self.refusal, None | Some(Error::Unsupported(_))) {
            self.refusal = Some(refusal);
        }
    }

    fn offer(&mut self, setup: BoxedSetup<'p, A>, directions: u8) {
        let estimate = setup.estimate();
        self.is_over = estimate.fits && setup.is_unbeatable();
        self.enter(Resolution::Setup { setup, directions }, estimate);
    }

    fn enter(&mut self, resolution: Resolution<'p, A>, estimate: Estimate) {
        let price = Price::new(estimate, self.mode.role, resolution.is_doubtful(), self.context);
        self.offers.push(Chosen { task: self.task, mode: self.mode.clone(), price, resolution });
    }

    fn winner(mut self, among: Among) -> Result<Chosen<'p, A>> {
        if let Some(best) = self.best_of(0..self.offers.len()) {
            return Ok(self.offers.swap_remove(best));
        }
        let was_free = self.mode.role != Role::Named && !self.context.needs_dense();
        let refusal =
            self.refusal.filter(|why| !(was_free && matches!(why, Error::Unsupported(_))));
        Err(refusal.unwrap_or_else(|| match among {
            Among::Only(method) => Error::Unsupported(format!(
                "`method={method}` counts on full rectangles, without symmetry; try `method=auto`"
            )),
            _ => Error::Limit(format!(
                "{} is beyond the limits of every method; ask for a smaller count",
                self.task.part.subject
            )),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;
    use crate::count::part::{Nest, Purpose};
    use crate::method::{PlainCount, Setup, only_answer};
    use crate::problem::Problem;
    use crate::{BigUint, Board, Family, Options, Question, Subject, estimate};

    /// The count and its method, if the halves begin it in this role.
    fn after_the_halves(
        rows: usize,
        cols: usize,
        goal: &dyn Goal<BigUint>,
        role: Role,
    ) -> Result<(String, Method)> {
        let board = Subject::from(Board::new(rows, cols).unwrap());
        let part = &Part::single(&board, &Question::closed(), Purpose::Answer);
        let context = &Context::default();
        let among = Among::Only(Method::Halves);
        let mut chosen = choose(Task { part, goal }, among, &Mode::default(), context)?;
        chosen.mode.role = role;
        let (count, report) = only_answer(|each| chosen.run(context, each))?;
        Ok((count.to_string(), report.method))
    }

    /// A count for which the halves overflow, however small it is.
    struct Overflowing;

    impl Goal<BigUint> for Overflowing {
        fn output(&self) -> AnswerKind {
            AnswerKind::Count
        }

        fn nothing(&self) -> BigUint {
            BigUint::ZERO
        }

        fn prepare<'p>(
            &self,
            method: &Abilities,
            problem: &'p Problem,
            mode: Mode,
            context: &Context,
        ) -> Result<BoxedSetup<'p>> {
            match method.method {
                Method::Halves => Ok(Box::new(Self)),
                _ => PlainCount.prepare(method, problem, mode, context),
            }
        }
    }

    impl Setup for Overflowing {
        fn estimate(&self) -> Estimate {
            Estimate { method: Method::Halves, fits: true, ..Estimate::default() }
        }

        fn run(&self, _: &Context, _: Emit) -> Result<Report> {
            Err(Error::Overflow("too many bits".into()))
        }
    }

    /// A count in which the first method, forecast to be free, answers one readout and runs out.
    struct RunningOut;

    impl Goal<BigUint> for RunningOut {
        fn output(&self) -> AnswerKind {
            AnswerKind::Count
        }

        fn nothing(&self) -> BigUint {
            BigUint::ZERO
        }

        fn prepare<'p>(
            &self,
            method: &Abilities,
            problem: &'p Problem,
            mode: Mode,
            context: &Context,
        ) -> Result<BoxedSetup<'p>> {
            match method.method {
                Method::Bitmask => Ok(Box::new(Self)),
                _ => PlainCount.prepare(method, problem, mode, context),
            }
        }
    }

    impl Setup for RunningOut {
        fn estimate(&self) -> Estimate {
            Estimate { method: Method::Bitmask, fits: true, ..Estimate::default() }
        }

        fn run(&self, context: &Context, each: Emit) -> Result<Report> {
            assert!(each(0, 8u8.into())?.is_continue());
            Budget::new(context.memory_budget(), "", "").claim(usize::MAX / 2)?;
            unreachable!("no machine has so much")
        }

        fn is_doubtful(&self) -> bool {
            true
        }
    }

    #[test]
    fn a_doubtful_method_that_runs_out_gives_way_and_no_term_comes_twice() {
        let last = Subject::from(Board::new(5, 8).unwrap());
        let nest = Nest { family: Family::strip(5), terms: 6..=8, question: Question::closed() };
        let task = Task { part: &Part::nested(&last, nest, Purpose::Answer), goal: &RunningOut };
        let context = &Context::default();
        let mut terms = Vec::new();
        let chosen = choose(task, Among::All, &Mode::default(), context).unwrap();
        let report = chosen.run(context, &mut |place, count| {
            terms.push(format!("{place} {count}"));
            Ok(ControlFlow::Continue(()))
        });
        assert_ne!(report.unwrap().method, Method::Bitmask);
        assert_eq!(terms, ["0 8", "1 0", "2 44202"]);
    }

    #[test]
    fn a_strip_that_is_too_long_is_priced_by_the_method_that_fits() {
        let options = Options::default().memory(4_000_000_000);
        let cost =
            estimate(Board::new(8, 100_000).unwrap(), &Question::closed(), &options).unwrap();
        assert_eq!((cost.method, cost.fits), (Method::Dense, true));
    }

    #[test]
    fn a_method_that_overflows_gives_way_unless_it_was_named() {
        let (count, method) = after_the_halves(6, 6, &Overflowing, Role::Candidate).unwrap();
        assert_eq!(count, "9862");
        assert_ne!(method, Method::Halves);
        assert!(matches!(after_the_halves(6, 6, &Overflowing, Role::Named), Err(Error::Limit(_))));
    }

    #[test]
    #[ignore = "slow: the halves overflow only on a long board"]
    fn slow_halves_that_overflow_give_way_to_the_whole_sweep() {
        let (count, method) = after_the_halves(7, 20, &PlainCount, Role::Candidate).unwrap();
        assert_eq!((&count[..], method), ("41575689378315795601749194654016984354", Method::Dense));
        let usual = estimate(Board::new(7, 20).unwrap(), &Question::closed(), &Options::default());
        assert_eq!(usual.unwrap().method, Method::Dense);
    }
}
