//! Tours are the covers by cycles that have only one. So their number is that of the covers, which a
//! sweep counts with no matchings, times the share that the [worm](crate::method::worm) finds.

use super::choose::{Among, Chosen, Task, choose};
use super::part::{Part, Purpose};
use crate::base::Context;
use crate::method::worm::{USUAL_SECONDS, Worm};
use crate::method::{Mode, PlainCount, only_answer};
use crate::{Approximation, Error, Method, Options, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The covers may take this much of the time that the tours would.
const COST: f64 = 0.05;
/// Where nobody has waited for the tours, the covers may take at most this long on one core.
const LONGEST_SECONDS: f64 = 600.0;

/// A way to approximate a count of tours.
pub(super) struct ByCovers<'p> {
    covers: Part<'p>,
    method: Method,
    worm: Worm,
    /// What the worm and the covers are expected to take.
    seconds: [f64; 2],
}

impl<'p> ByCovers<'p> {
    /// For tours that are counted in so many seconds, if the covers are cheap beside that.
    pub fn beside(tours: &Part<'p>, seconds: f64, context: &Context) -> Option<Self> {
        Self::within(tours, COST * seconds, context)
    }

    /// The same for tours that are not being counted. If their count would be quicker than the
    /// worm, there is no sense in it. The threads make no difference to the choice.
    pub fn instead_of(tours: &Part<'p>, context: &Context) -> Option<Self> {
        let alone = &context.clone().with_threads(1).supposed();
        let found = Self::within(tours, LONGEST_SECONDS, alone)?;
        let mode = tours.mode(&Options::default());
        let count = choose(Task { part: tours, goal: &PlainCount }, Among::All, &mode, alone);
        let seconds = count.map_or(f64::INFINITY, |count| count.price.estimate.seconds);
        let [worm, covers] = found.seconds;
        let seconds_here = found.seconds.map(|seconds| seconds / context.speedup());
        (covers <= COST * seconds && worm <= seconds)
            .then_some(Self { seconds: seconds_here, ..found })
    }

    /// The sparse sweep is taken if it will do, since it shares no transitions with the halves.
    fn within(tours: &Part<'p>, seconds: f64, context: &Context) -> Option<Self> {
        let lowered = tours.lowered(context).ok()?;
        let worm = Worm::on(&lowered.problem)?;
        let covers =
            Part::single(tours.subject, &tours.question, Purpose::Bound).posed_as(lowered.clone());
        let cost = [Method::Sparse, Method::Dense].into_iter().find_map(|method| {
            let price = counter(&covers, method, context).ok()?.price;
            price.runs_within(seconds).then_some(price.estimate)
        })?;
        let seconds = [USUAL_SECONDS / context.speedup(), cost.seconds];
        Some(Self { covers, method: cost.method, worm, seconds })
    }

    pub fn seconds(&self) -> f64 {
        self.seconds.iter().sum()
    }

    /// The tours, with at most this relative error. There is no result if too few covers are tours,
    /// or the covers turn out not to fit.
    pub fn approximate(
        &self,
        goal: f64,
        seed: u64,
        context: &Context,
    ) -> Result<Option<Approximation>> {
        let phases = context.aside().divided(&self.seconds);
        let Some(share) = self.worm.share(goal, seed, &phases[0])? else { return Ok(None) };
        match self.count(&phases[1]) {
            Ok(covers) => Ok(covers.to_f64().filter(|it| it.is_finite()).map(|it| share.times(it))),
            Err(Error::OutOfMemory { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The covers, each as often as a tour is counted.
    fn count(&self, context: &Context) -> Result<BigUint> {
        let chosen = counter(&self.covers, self.method, context)?;
        chosen.price.admit(self.covers.subject, context)?;
        Ok(only_answer(|each| chosen.run(context, each))?.0)
    }
}

fn counter<'p>(covers: &'p Part, method: Method, context: &Context) -> Result<Chosen<'p, BigUint>> {
    choose(Task { part: covers, goal: &PlainCount }, Among::Only(method), &Mode::default(), context)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::worm::GOAL;
    use crate::{Board, Cell, Graph, Question, Subject, Wrap, count};

    fn board(size: &str) -> Board {
        size.parse().unwrap()
    }

    /// The covers, and by how many standard errors the approximation misses the exact count.
    fn compared(subject: Subject, question: &Question, goal: f64) -> (BigUint, f64) {
        let context = &Context::default();
        let tours = Part::single(&subject, question, Purpose::Answer);
        let by_covers = ByCovers::beside(&tours, f64::INFINITY, context).unwrap();
        let about = by_covers.approximate(goal, 0, context).unwrap().unwrap();
        assert!(about.relative_error <= goal);
        let exact = count(&subject, question, &Options::default()).unwrap().value;
        (by_covers.count(context).unwrap(), about.errors_from(exact.to_f64().unwrap()))
    }

    #[test]
    fn it_agrees_with_exact_counts() {
        let closed = Question::closed();
        let open = Question::open();
        let corner = Cell::new(0, 0);
        let wazir = |size| board(size).with_piece("wazir".parse().unwrap());
        let arcs = (0..6).flat_map(|u| [1, 2, 5].map(|leap| (u, (u + leap) % 6)));
        let cases: [(Subject, _); _] = [
            (board("6x6").into(), closed.clone()),
            (board("3x12").into(), closed.clone().directed()),
            (board("5x5").into(), open.clone()),
            (board("5x6").into(), open.clone().directed()),
            (board("5x6").into(), open.clone().start(corner)),
            (board("5x5").into(), open.clone().start(corner).end(Cell::new(2, 2))),
            (wazir("4x6").with_wrap(Wrap::Both).into(), closed),
            (Graph::hypercube(3).unwrap().into(), open.clone()),
            (Graph::from_arcs(6, arcs.clone()).unwrap().into(), Question::closed()),
            (Graph::from_arcs(6, arcs).unwrap().into(), open),
        ];
        for (subject, question) in cases {
            let title = format!("{question} on {subject}");
            let (_, errors) = compared(subject, &question, 0.005);
            assert!(errors < 4.0, "{title}: {errors}");
        }
    }

    #[test]
    fn it_is_offered_only_where_the_covers_are_cheap_beside_a_long_count() {
        let context = &Context::default();
        let is_offered = |board: Board| {
            let subject = Subject::from(board);
            let tours = Part::single(&subject, &Question::closed(), Purpose::Answer);
            assert!(ByCovers::beside(&tours, 0.0, context).is_none());
            ByCovers::instead_of(&tours, context).is_some()
        };
        let piece = |size, piece: &str| board(size).with_piece(piece.parse().unwrap());
        assert!(is_offered(piece("20x20", "wazir")));
        assert!(!is_offered(board("6x6")) && !is_offered(piece("12x12", "king")));
    }

    #[test]
    #[ignore = "slow: four figures take 20 million covers"]
    fn slow_covers_give_four_figures_of_the_chessboards_tours() {
        let (covers, errors) = compared(board("8x8").into(), &Question::closed(), GOAL);
        assert_eq!(covers, 56_691_832_946_529u64.into());
        assert!(errors < 4.0, "{errors}");
    }
}
