//! One share of a count by halves: a run of its slices.

use super::choose::{Among, Chosen, Task, choose};
use super::confirm::{Opinion, Prepared};
use super::guards::Guards;
use super::part::{Part, Purpose};
use super::price::Price;
use crate::base::Context;
use crate::method::dense::halves::{Halves, Portion};
use crate::method::{
    Abilities, Answer, AnswerKind, BoxedSetup, Emit, Goal, Mode, PlainCount, Setup,
};
use crate::problem::Problem;
use crate::{Board, Error, Estimate, Method, Options, Question, Report, Result, Subject};
use num_bigint::BigUint;

/// From this many states on, `auto` deals out slices. Every share must decide alike, so neither
/// its own memory nor its own time may come into it.
const LEAST_STATES: f64 = 1e10;
/// Nor does it if a method without slices would be chosen for the whole count on a machine with so
/// much memory and one thread.
const REFERENCE_BYTES: u64 = 16_000_000_000;
/// `auto` does not list the moves of a larger board to ask the halves, which would refuse it.
const MOST_CELLS: u128 = 4096;
/// The most shares that slices are dealt into.
const MOST_SHARES: usize = 100_000;

/// What the slices of one share add up to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slices {
    pub portion: Portion,
    /// How many answers each set of edges stands for.
    pub directions: u8,
}

/// The goal of counting the slices of share `index`, from 1. Only the halves are asked for it.
struct Dealt {
    index: usize,
    shares: usize,
}

impl Goal<Portion> for Dealt {
    fn output(&self) -> AnswerKind {
        AnswerKind::Count
    }

    fn nothing(&self) -> Portion {
        unreachable!("a count that an obstacle settles is shared by residues")
    }

    fn prepare<'p>(
        &self,
        _: &Abilities,
        problem: &'p Problem,
        mode: Mode,
        context: &Context,
    ) -> Result<BoxedSetup<'p, Portion>> {
        Ok(Box::new(SliceSetup(Halves::share(problem, mode, self.index, self.shares, context)?)))
    }
}

/// The halves, made ready to count the slices of one share.
struct SliceSetup<'p>(Halves<'p>);

impl Setup<Portion> for SliceSetup<'_> {
    fn estimate(&self) -> Estimate {
        self.0.estimate()
    }

    fn run(&self, context: &Context, each: Emit<Portion>) -> Result<Report> {
        let (portion, report) = self.0.portion(context)?;
        each(0, portion).map(|_| report)
    }
}

/// Its sum is no count, so it stays as it is until all the shares are added.
impl Answer for Portion {
    fn map(self, _: &dyn Fn(BigUint) -> BigUint) -> Self {
        self
    }
}

impl Slices {
    /// Counts share `index` of `shares`, unless this count is to be shared by residues.
    pub(super) fn count(
        subject: &Subject,
        question: &Question,
        (index, shares): (usize, usize),
        options: &Options,
    ) -> Result<Option<(Self, Report)>> {
        question.check(subject)?;
        let part = &Part::single(subject, question, Purpose::Answer);
        if !may_be_sliced(part, options)? {
            return Ok(None);
        }
        let context = &options.context;
        let directions = part.lowered(context)?.directions;
        let dealt = shares.min(MOST_SHARES);
        let task = Task { part, goal: &Dealt { index: index.min(dealt), shares: dealt } };
        let prepare = |other_order| -> Result<Chosen<Portion>> {
            let mode = Mode { other_order, ..part.mode(options) };
            let mut chosen = choose(task, Among::Only(Method::Halves), &mode, context)?;
            // Unless the user named the halves, their time is limited.
            let role = Among::asked(options.method).role();
            chosen.price = Price::new(chosen.price.estimate.clone(), role, false, context);
            Ok(chosen)
        };
        let is_named = options.method == Method::Halves;
        let first = match prepare(false) {
            Ok(first) if is_named || deserves_slices(part, &first, context) => first,
            Err(error) if is_named || matches!(error, Error::OutOfMemory { .. }) => {
                return Err(error);
            }
            _ => return context.proceed().map(|()| None),
        };
        if shares > MOST_SHARES {
            return Err(Error::Limit(format!(
                "slices are dealt into at most {MOST_SHARES} shares; give `pass` fewer"
            )));
        }
        let again = options.double_check.then(|| prepare(true)).transpose()?;
        let second = again.map(|chosen| Opinion { chosen, how: "in another order".into() });
        let prepared = Prepared { first, second };
        prepared.admit(context)?;

        let (portion, mut report) = prepared.answer(context)?;
        if portion.numbers.is_empty() {
            report.notes.push("no slice falls to this share, but combine still needs it".into());
        }
        Ok(Some((Self { portion, directions }, report)))
    }

    /// Whether both were cut alike from one problem.
    pub(super) fn goes_with(&self, other: &Self) -> bool {
        let cut = |Self { portion, directions, .. }: &Self| {
            (portion.cut, portion.end, portion.shift, *directions)
        };
        cut(self) == cut(other)
    }

    /// The count, and the checks that it passed, from all the shares in order, each with its name.
    /// The guards need to know what was `asked`.
    pub(super) fn total(
        shares: &[(&str, &Self)],
        asked: Option<(&Board, &Question)>,
        context: &Context,
    ) -> Result<(BigUint, Report)> {
        let misfit = |how: String| {
            Error::Invalid(format!(
                "{how}, so the slices were not dealt out alike; \
                 count the shares again with one version of tourcount"
            ))
        };
        let Self { portion: Portion { end, shift, .. }, directions } = *shares[0].1;
        let mut reached = 0;
        let mut sum = BigUint::ZERO;
        for &(name, Self { portion, .. }) in shares {
            let start = portion.numbers.start;
            if start != reached {
                return Err(misfit(format!("{name} begins at pattern {start}, not {reached}")));
            }
            reached = portion.numbers.end;
            sum += &portion.sum;
        }
        if reached != end {
            let (last, _) = shares[shares.len() - 1];
            return Err(misfit(format!("{last} ends at pattern {reached}, not {end}")));
        }
        let mut checks = vec!["the slices hold every pattern once".into()];
        checks.extend((shift > 0).then(|| format!("their sum is a multiple of 2^{shift}")));
        let count = Portion::count(sum, shift)? * directions;
        let mut report = Report { checks, ..Report::default() };
        match asked {
            Some((board, question)) => {
                report.absorb(Guards::check_shared(board, question, &count, context)?);
            }
            None => report.warnings.push(
                "no check by symmetry or sampling was made, since the shares do not \
                 spell out a board and its question"
                    .into(),
            ),
        }
        Ok((count, report))
    }
}

/// Whether `auto` deals out the slices that the halves offer. Their states are a census, of which
/// few may be reachable.
fn deserves_slices(part: &Part, halves: &Chosen<Portion>, context: &Context) -> bool {
    let is_sparse = || {
        let mut reference = Context::default().with_threads(1);
        reference.memory = Some(REFERENCE_BYTES);
        reference.cancel = context.cancel.clone();
        let whole =
            choose(Task { part, goal: &PlainCount }, Among::All, &Mode::default(), &reference);
        whole.is_ok_and(|it| it.price.runs_within(f64::MAX) && !it.method().abilities().long_runs)
    };
    halves.price.estimate.states >= LEAST_STATES && (halves.mode.all_reachable || !is_sparse())
}

/// Whether the halves are to be asked for slices. It fails if they were named and cannot serve.
fn may_be_sliced(part: &Part, options: &Options) -> Result<bool> {
    let clash = if part.question.by_symmetry() {
        Some("serve no count by symmetry")
    } else if part.question.has_sets() {
        Some("serve no sets of ends")
    } else if part.question.has_summands() {
        Some("serve no range of paths from one cell up")
    } else {
        options.context.team.map(|_| "need no `mpi`")
    };
    match (options.method, clash) {
        (Method::Halves, Some(why)) => {
            Err(Error::Unsupported(format!("shares of slices {why}; try `method=auto`")))
        }
        (Method::Halves, None) => Ok(true),
        (Method::Auto, None) => {
            Ok((1..=MOST_CELLS).contains(&part.subject.size()) && part.obstacle().is_none())
        }
        _ => Ok(false),
    }
}
