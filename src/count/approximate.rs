//! An approximate count, for boards far beyond an exact one.

use super::covers::ByCovers;
use super::lower::{self, Lowered, obstacle};
use super::part::{Part, Purpose};
use super::question::Kind;
use crate::base::Context;
use crate::method::particles::{self, GOAL, MOST_CELLS};
use crate::method::worm;
use crate::{Approximation, Error, Options, Question, Result, Subject};

/// Approximates a count of tours by sampling, with a standard error.
///
/// On a bipartite graph whose covers by cycles are far cheaper to count than its tours, it counts
/// those and samples them until the error is 0.05%. Otherwise it samples tours until the error is 1%,
/// or until a fixed amount of work is done. The seed is fixed too, so the result is the same on any
/// number of threads.
///
/// ```
/// use tourcount::{Board, Options, Question, approximate};
///
/// let about = approximate(Board::new(5, 5)?, &Question::open(), &Options::default())?;
/// assert!((about.value() / 864.0 - 1.0).abs() < 5.0 * about.relative_error);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// If the question is not about all closed or open tours, the options have a modulus, there are over
/// 500 cells, or the sampling meets no tour.
pub fn approximate(
    subject: impl Into<Subject>,
    question: &Question,
    options: &Options,
) -> Result<Approximation> {
    let subject = subject.into();
    question.check_with_vertices(&subject)?;
    let question = &question.simplified(&subject);
    let refuse = |what: &str| Err(Error::Unsupported(format!("an approximate count {what}")));
    if options.modulus.is_some() {
        return refuse("has no residue; drop `modulus`");
    } else if question.by_symmetry() {
        return refuse("knows no symmetry; drop `distinct` and `symmetry`");
    } else if obstacle::rules_out(&subject, question).is_some() {
        return Ok(Approximation::exactly(0.0));
    } else if let Some(setting) = question.kind.setting() {
        return refuse(&format!("is of closed or open tours; drop {setting}"));
    } else if subject.size() < 2 {
        let is_a_path = subject.size() == 1 && question.kind == Kind::Open;
        return Ok(Approximation::exactly(u8::from(is_a_path).into()));
    }
    let most = if subject.is_digraph() { MOST_CELLS / 2 } else { MOST_CELLS };
    if subject.size() > most as u128 {
        return Err(Error::Limit(format!(
            "{subject} is beyond the limit of {most} cells for an approximate count; \
             ask for a smaller one"
        )));
    }
    let context = &options.context;
    let tours = Part::single(&subject, question, Purpose::Answer);
    if let Some(by_covers) = ByCovers::instead_of(&tours, context)
        && let Some(about) = by_covers.approximate(worm::GOAL, 0, context)?
    {
        return Ok(about);
    }
    sampled(&lower::problem(&subject, question)?, GOAL, context)?.ok_or_else(|| {
        Error::Limit(format!(
            "sampling met no tour on {subject}, so they are rare or absent; try an exact count"
        ))
    })
}

/// The answers that a problem stands for, unless the sampling meets none.
pub(super) fn sampled(
    Lowered { problem, directions, .. }: &Lowered,
    goal: f64,
    context: &Context,
) -> Result<Option<Approximation>> {
    Ok(particles::approximate(problem, goal, context)?.map(|sets| sets.times((*directions).into())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Cell, Graph, count};
    use num_traits::ToPrimitive;

    fn board(size: &str) -> Board {
        size.parse().unwrap()
    }

    #[test]
    fn it_agrees_with_exact_counts_on_any_number_of_threads() {
        let closed = Question::closed();
        let open = Question::open();
        let corner = Cell::new(0, 0);
        let cases: [(Subject, _); _] = [
            (board("6x6").into(), closed.clone()),
            (board("3x12").into(), closed.clone().directed()),
            (board("5x5").into(), open.clone()),
            (board("5x6").into(), open.clone().start(corner)),
            (board("5x5").into(), open.clone().start(corner).end(Cell::new(2, 2))),
            (board("4x4").with_piece("king".parse().unwrap()).into(), closed),
            (Graph::petersen().into(), open),
        ];
        for (subject, question) in cases {
            let lowered = lower::problem(&subject, &question).unwrap();
            let [one, three] = [1, 3].map(|threads| {
                sampled(&lowered, 0.05, &Context::default().with_threads(threads)).unwrap().unwrap()
            });
            let exact = count(&subject, &question, &Options::default()).unwrap().value;
            let off = (one.value() / exact.to_f64().unwrap() - 1.0).abs();
            assert!(off <= 4.0 * one.relative_error + 1e-9, "{subject}: {one:?}, not {exact}");
            assert!(one.relative_error <= 0.05 && one == three);
        }
    }

    #[test]
    fn edge_cases_are_answered_or_refused() {
        let closed = Question::closed();
        let open = Question::open();
        let about = |subject: Subject, question| {
            approximate(subject, question, &Options::default()).map(|about| about.to_string())
        };
        let pair = Graph::new(2, [(0, 1)]).unwrap();
        assert_eq!(about(board("99x99").into(), &closed).unwrap(), "0");
        assert_eq!(about(board("1x1").into(), &open).unwrap(), "1");
        assert_eq!(about(pair.into(), &open).unwrap(), "1");
        assert!(matches!(about(board("30x30").into(), &closed), Err(Error::Limit(_))));
        assert!(matches!(about(Graph::petersen().into(), &closed), Err(Error::Limit(_))));
        for other in &[Question::covers(), closed.clone().distinct()] {
            let outcome = approximate(board("6x6"), other, &Options::default());
            assert!(matches!(outcome, Err(Error::Unsupported(_))));
        }
        for (count, text) in [(864.0, "864"), (9862.0, "9.86e3"), (99_990.0, "1.00e5")] {
            assert_eq!(Approximation::exactly(count).to_string(), text);
        }
        for (count, text) in [(99_990.0, "9.999e4"), (99_999.0, "1.000e5")] {
            let sharp = Approximation { relative_error: 0.0005, ..Approximation::exactly(count) };
            assert_eq!(sharp.to_string(), text);
        }
    }
}
