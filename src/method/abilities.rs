//! What each method answers. A method is a row of [`METHODS`], and a kind of answer is a column,
//! which its [`Goal`] reads. docs/counting.md has the same table for users.

use super::dense::{self, halves};
use super::{Best, Bound, BoxedSetup, By, Draw, EdgeTotals, Emit, Histogram};
use super::{Estimate, Method, Mode, Report, Sample, Setup};
use super::{backtrack, bitmask, matrix, sparse};
use crate::base::Context;
use crate::problem::{Problem, Strip};
use crate::{Error, Extreme, Result};
use num_bigint::BigUint;

/// A setup, or why the method declines.
type SetupResult<'p, A = BigUint> = Result<BoxedSetup<'p, A>>;

pub(crate) type Prepare = for<'p> fn(&'p Problem, Mode, &Context) -> SetupResult<'p>;
pub(crate) type PrepareStrip<A = BigUint> =
    for<'p> fn(&'p Strip, Mode, &Context) -> SetupResult<'p, A>;
type PrepareTally = for<'p> fn(&'p Problem, By, Mode, &Context) -> SetupResult<'p, Histogram>;
type PrepareBest = for<'p> fn(&'p Problem, Best, Mode, &Context) -> SetupResult<'p, Histogram>;
type PrepareHeat =
    for<'p> fn(&'p Problem, Bound<'p>, Mode, &Context) -> SetupResult<'p, EdgeTotals>;
type PrepareSample = for<'p> fn(&'p Problem, &'p Draw, Mode, &Context) -> SetupResult<'p, Sample>;

/// The ways to prepare one method.
pub(crate) struct Abilities {
    pub method: Method,
    /// Counts on a periodic graph, whose moves are never listed. The readouts are the terms.
    count_on_strip: Option<PrepareStrip>,
    count: Option<Prepare>,
    tally: Option<PrepareTally>,
    /// Whether its tally sees the scores of pairs.
    scores_pairs: bool,
    /// Finds the best value without the others. Where a method cannot, its tally serves.
    best: Option<PrepareBest>,
    heat: Option<PrepareHeat>,
    sample: Option<PrepareSample>,
    /// Whether it can save its progress, or share it with other processes.
    pub long_runs: bool,
    /// The sweep that checks it in another order, where no other method is within reach.
    pub reordered: Option<Method>,
}

const NONE: Abilities = Abilities {
    method: Method::Auto,
    count_on_strip: None,
    count: None,
    tally: None,
    scores_pairs: false,
    best: None,
    heat: None,
    sample: None,
    long_runs: false,
    reordered: None,
};

/// The methods in the order in which they are asked: the quickest to prepare first.
pub(crate) static METHODS: [Abilities; 7] = [
    Abilities {
        method: Method::Matrix,
        count_on_strip: Some(matrix::prepare),
        reordered: Some(Method::Sparse),
        ..NONE
    },
    Abilities { method: Method::Recurrence, count_on_strip: Some(matrix::prepare_jump), ..NONE },
    Abilities { method: Method::Bitmask, count: Some(bitmask::prepare), ..NONE },
    Abilities {
        method: Method::Halves,
        count: Some(halves::prepare),
        tally: Some(halves::prepare_tally),
        heat: Some(halves::prepare_heat),
        sample: Some(halves::prepare_sample),
        long_runs: true,
        reordered: Some(Method::Halves),
        ..NONE
    },
    Abilities {
        method: Method::Dense,
        count: Some(dense::prepare),
        tally: Some(dense::prepare_tally),
        sample: Some(dense::prepare_sample),
        long_runs: true,
        reordered: Some(Method::Dense),
        ..NONE
    },
    Abilities {
        method: Method::Backtrack,
        count: Some(backtrack::prepare),
        tally: Some(backtrack::prepare_tally),
        ..NONE
    },
    Abilities {
        method: Method::Sparse,
        count: Some(sparse::prepare),
        tally: Some(sparse::prepare_tally),
        scores_pairs: true,
        best: Some(sparse::prepare_best),
        heat: Some(sparse::prepare_heat),
        sample: Some(sparse::prepare_sample),
        reordered: Some(Method::Sparse),
        ..NONE
    },
];

impl Method {
    /// Its row. `Auto` has none of its own abilities.
    pub(crate) fn abilities(self) -> &'static Abilities {
        METHODS.iter().find(|row| row.method == self).unwrap_or(&NONE)
    }

    /// Refuses a named method that does not give this kind of answer.
    pub(crate) fn require(self, output: AnswerKind) -> Result<()> {
        if self == Self::Auto || self.abilities().gives(output) {
            return Ok(());
        }
        let lack = match output {
            AnswerKind::Count => "does not count",
            AnswerKind::Distribution => "gives no distribution",
            AnswerKind::Heat => "does not find heat",
            AnswerKind::Sample => "does not draw tours",
        };
        let able = METHODS.iter().filter(|row| row.gives(output));
        let mut names: Vec<_> = able.map(|row| row.method.to_string()).collect();
        names.sort();
        let last = names.pop().unwrap_or_default();
        let others = names.join(", ");
        Err(Error::Unsupported(format!("`method={self}` {lack}; use auto, {others} or {last}")))
    }
}

/// The kinds of answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnswerKind {
    Count,
    Distribution,
    Heat,
    Sample,
}

impl Abilities {
    pub fn gives(&self, output: AnswerKind) -> bool {
        match output {
            AnswerKind::Count => self.count.is_some() || self.count_on_strip.is_some(),
            AnswerKind::Distribution => self.tally.is_some(),
            AnswerKind::Heat => self.heat.is_some(),
            AnswerKind::Sample => self.sample.is_some(),
        }
    }
}

/// What a method is asked to find about a problem, as answers of the type `A`.
pub(crate) trait Goal<A> {
    fn output(&self) -> AnswerKind;

    /// The answer where there are no sets.
    fn nothing(&self) -> A;

    /// Prepares a method that takes a problem.
    fn prepare<'p>(
        &'p self,
        method: &Abilities,
        problem: &'p Problem,
        mode: Mode,
        context: &Context,
    ) -> SetupResult<'p, A>;

    /// The way to prepare a method that reaches this goal on a strip.
    fn on_strip(&self, _: &Abilities) -> Option<PrepareStrip<A>> {
        None
    }
}

fn unable() -> Error {
    Error::Unsupported("this method does not give that answer; try `method=auto`".into())
}

/// The goal of a plain count.
pub(crate) struct PlainCount;

impl Goal<BigUint> for PlainCount {
    fn output(&self) -> AnswerKind {
        AnswerKind::Count
    }

    fn nothing(&self) -> BigUint {
        BigUint::ZERO
    }

    fn prepare<'p>(
        &'p self,
        method: &Abilities,
        problem: &'p Problem,
        mode: Mode,
        context: &Context,
    ) -> SetupResult<'p, BigUint> {
        method.count.ok_or_else(unable)?(problem, mode, context)
    }

    fn on_strip(&self, method: &Abilities) -> Option<PrepareStrip> {
        method.count_on_strip
    }
}

impl Goal<Histogram> for By {
    fn output(&self) -> AnswerKind {
        AnswerKind::Distribution
    }

    fn nothing(&self) -> Histogram {
        Histogram::default()
    }

    fn prepare<'p>(
        &'p self,
        method: &Abilities,
        problem: &'p Problem,
        mode: Mode,
        context: &Context,
    ) -> SetupResult<'p, Histogram> {
        if !problem.pairs.is_empty() && !method.scores_pairs {
            return Err(Error::Unsupported(format!(
                "`method={}` counts no turns, angles or crossings; try `method=auto`",
                method.method
            )));
        }
        method.tally.ok_or_else(unable)?(problem, *self, mode, context)
    }
}

impl Goal<Histogram> for Best {
    fn output(&self) -> AnswerKind {
        AnswerKind::Distribution
    }

    fn nothing(&self) -> Histogram {
        Histogram::default()
    }

    fn prepare<'p>(
        &'p self,
        method: &Abilities,
        problem: &'p Problem,
        mode: Mode,
        context: &Context,
    ) -> SetupResult<'p, Histogram> {
        match method.best.map(|best| best(problem, *self, mode.clone(), context)) {
            None | Some(Err(Error::Unsupported(_))) => {
                let tally = self.by.prepare(method, problem, mode, context)?;
                Ok(Box::new(EndOfTally(tally, self.extreme)))
            }
            Some(setup) => setup,
        }
    }
}

/// The best value, taken from the whole distribution.
struct EndOfTally<'p>(BoxedSetup<'p, Histogram>, Extreme);

impl Setup<Histogram> for EndOfTally<'_> {
    fn estimate(&self) -> Estimate {
        self.0.estimate()
    }

    fn run(&self, context: &Context, each: Emit<Histogram>) -> Result<Report> {
        self.0.run(context, &mut |place, tally| each(place, tally.only(self.1)))
    }

    fn is_doubtful(&self) -> bool {
        self.0.is_doubtful()
    }
}

impl Goal<EdgeTotals> for Bound<'_> {
    fn output(&self) -> AnswerKind {
        AnswerKind::Heat
    }

    fn nothing(&self) -> EdgeTotals {
        EdgeTotals::default()
    }

    fn prepare<'p>(
        &'p self,
        method: &Abilities,
        problem: &'p Problem,
        mode: Mode,
        context: &Context,
    ) -> SetupResult<'p, EdgeTotals> {
        method.heat.ok_or_else(unable)?(problem, *self, mode, context)
    }
}

impl Goal<Sample> for Draw {
    fn output(&self) -> AnswerKind {
        AnswerKind::Sample
    }

    fn nothing(&self) -> Sample {
        Sample { sets: Vec::new(), random: self.random.clone() }
    }

    fn prepare<'p>(
        &'p self,
        method: &Abilities,
        problem: &'p Problem,
        mode: Mode,
        context: &Context,
    ) -> SetupResult<'p, Sample> {
        method.sample.ok_or_else(unable)?(problem, self, mode, context)
    }
}
