//! Finds what wrong terms do count: other boards (a shifted index, n against 2n), or open tours
//! for closed ones, perhaps with a factor on top. Or they are residues of the right counts.
//!
//! The neighbouring sequences are computed as far as is quick. A reading is offered only if it fits
//! nearly every term that it can be tried on, and explains more digits than it has liberties.

use super::cause::Multiple;
use super::finding::{Finding, Findings};
use crate::count::question::Kind;
use crate::sequence::definition::{Boards, Case, Definition};
use crate::sequence::recount::{self, Outcome, Patience};
use crate::sequence::verdict::Verdict;
use crate::{Family, Modulus, Options, Question, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use std::collections::BTreeSet;

/// The first terms of a list, on which readings are tried.
const SAMPLE: usize = 60;
/// The wrong terms, other than 0, that it takes to believe in a modulus.
const FEWEST_RESIDUES: usize = 3;
/// The seconds that one neighbouring sequence may take.
const SECONDS: f64 = 2.0;
/// The largest shift that is tried on a list, and that on a lone value, which proves less.
const FARTHEST: i64 = 12;
const NEAR: i64 = 2;
/// A reading must explain so many terms for each that it does not fit.
const HITS_PER_MISS: usize = 4;

/// A sequence like the stated one, and its terms near the claims.
struct Neighbour {
    definition: Definition,
    /// How far it departs from the stated sequence, as the digits that it must explain.
    liberties: usize,
    /// The indices of the cases, ascending.
    indices: Vec<i64>,
    cases: Vec<Case>,
    outcomes: Vec<Outcome>,
}

/// The guess that claim n is term n + `shift` of a neighbour, times a factor.
struct Misreading<'a> {
    neighbour: &'a Neighbour,
    shift: i64,
    factor: Option<Multiple>,
}

/// Sets the misreading, if there is one, and drops the lesser causes of the terms that it explains.
pub(super) fn explain(checked: &mut Findings, options: &Options, patience: Patience) -> Result<()> {
    if let Some(modulus) = modulus(&checked.terms).map(Modulus::get) {
        checked.misreading = Some(format!(
            "the terms are reduced modulo {modulus}; check them with `modulus={modulus}`"
        ));
        for finding in &mut checked.terms {
            finding.causes.clear();
        }
        return Ok(());
    }
    let first_wrong = checked.terms.iter().position(|finding| finding.verdict.is_wrong());
    // One slip far into a list that is right until then is no misreading.
    if first_wrong.is_none_or(|place| place >= SAMPLE) {
        return Ok(());
    }
    let sample = &checked.terms[..checked.terms.len().min(SAMPLE)];
    let farthest = match checked.definition.boards {
        Boards::Only(_) if !checked.definition.n_is_length => 0,
        _ if sample.len() == 1 => NEAR,
        _ => FARTHEST,
    };
    let near =
        sample.iter().flat_map(|f| (-farthest..=farthest).map(|by| f.claim.n.saturating_add(by)));
    let indices: Vec<i64> = near.collect::<BTreeSet<_>>().into_iter().collect();
    let mut neighbours = neighbours(&checked.definition, &indices);
    let cases: Vec<Case> = neighbours.iter().flat_map(|n| n.cases.iter().cloned()).collect();
    let (outcomes, _) = recount::outcomes(&cases, options, patience.at_most(SECONDS))?;
    for (neighbour, outcomes) in neighbours.iter_mut().zip(outcomes.chunks(indices.len())) {
        neighbour.outcomes = outcomes.to_vec();
    }

    let factors = Multiple::all(checked.definition.question.directed);
    let factors = || std::iter::once(None).chain(factors.iter().copied().map(Some));
    let readings = neighbours.iter().flat_map(|neighbour| {
        let shifts = -farthest..=farthest;
        shifts.flat_map(move |shift| {
            factors().map(move |factor| Misreading { neighbour, shift, factor })
        })
    });
    let fitting = readings.filter_map(|reading| Some((reading.support(sample)?, reading)));
    let best = fitting.min_by_key(|(hits, reading)| {
        (
            std::cmp::Reverse(*hits),
            reading.liberties(),
            reading.factor.is_some(),
            reading.shift.abs(),
        )
    });
    if let Some((hits, reading)) = best {
        checked.misreading = Some(reading.describe(checked, hits));
        for finding in checked.terms.iter_mut().filter(|f| reading.fits(f) != Some(false)) {
            finding.causes.clear();
        }
    }
    Ok(())
}

/// The largest modulus by which the counts reduce to the claims, if that can hardly be chance.
fn modulus(findings: &[Finding]) -> Option<Modulus> {
    let errors = findings.iter().filter_map(|finding| match &finding.verdict {
        Verdict::Differs(count) => Some((BigInt::from(count.clone()), &finding.claim.value)),
        _ => None,
    });
    let modulus =
        errors.clone().fold(BigInt::ZERO, |gcd, (count, claim)| (count - claim).gcd(&gcd));
    let are_residues =
        findings.iter().all(|f| !f.claim.value.is_negative() && f.claim.value < modulus);
    let telling = errors.filter(|(_, claim)| !claim.is_zero()).count();
    Modulus::new(modulus.to_u128()?).ok().filter(|_| are_residues && telling >= FEWEST_RESIDUES)
}

fn neighbours(stated: &Definition, indices: &[i64]) -> Vec<Neighbour> {
    let mut boards = vec![(stated.boards.clone(), 0)];
    if let Boards::Family(family @ Family { step, .. }) = &stated.boards
        && (family.rows().is_some() || family.is_squares())
    {
        let steps = [step.checked_mul(2), Some(step / 2).filter(|_| step % 2 == 0)];
        let stepped = |step| (Boards::Family(family.clone().step(step)), 2);
        boards.extend(steps.into_iter().flatten().map(stepped));
    }
    let mut questions = vec![(stated.question.clone(), 0)];
    let other_kind = match stated.question.kind {
        Kind::Closed => Some(Kind::Open),
        Kind::Open => Some(Kind::Closed),
        Kind::Covers | Kind::Cycles(_) | Kind::Paths(_) => None,
    };
    questions.extend(other_kind.map(|kind| (Question { kind, ..stated.question.clone() }, 1)));

    let mut all = Vec::new();
    for (boards, for_boards) in &boards {
        for (question, for_question) in &questions {
            let liberties = for_boards + for_question;
            let definition = match liberties {
                0 => stated.clone(),
                _ => Definition {
                    n_is_length: stated.n_is_length,
                    factor: stated.factor,
                    ..Definition::new(boards.clone(), question.clone())
                },
            };
            let cases = indices.iter().map(|&n| meaningful(definition.case(n))).collect();
            all.push(Neighbour {
                definition,
                liberties,
                indices: indices.into(),
                cases,
                outcomes: Vec::new(),
            });
        }
    }
    all
}

/// A neighbour may lack the symmetry that the question names, or be closed and have an end.
fn meaningful(case: Case) -> Case {
    match &case {
        Case::Count { subject, question, .. } if question.check(subject).is_err() => {
            Case::Void(String::new())
        }
        _ => case,
    }
}

impl Misreading<'_> {
    fn liberties(&self) -> usize {
        let for_shift = match self.shift.abs() {
            0 => 0,
            1..=NEAR => 2,
            _ => 3,
        };
        self.neighbour.liberties + for_shift + usize::from(self.factor.is_some())
    }

    fn term(&self, finding: &Finding) -> Option<(&Case, &Outcome)> {
        let place =
            self.neighbour.indices.binary_search(&finding.claim.n.checked_add(self.shift)?).ok()?;
        Some((&self.neighbour.cases[place], &self.neighbour.outcomes[place]))
    }

    /// Whether the reading gives the claimed value; none if that was not computed.
    fn fits(&self, finding: &Finding) -> Option<bool> {
        let claimed = &finding.claim.value;
        let (case, outcome) = self.term(finding)?;
        Some(match (case, self.factor) {
            (Case::Void(_), _) => claimed.is_zero(),
            (Case::Count { subject, .. }, Some(factor)) => {
                factor.fits(claimed, outcome.value()?, subject.size())
            }
            _ => *claimed == BigInt::from(outcome.value()?.clone()),
        })
    }

    /// How many terms fit, if that is enough to believe the reading.
    fn support(&self, sample: &[Finding]) -> Option<usize> {
        let with = |fit| sample.iter().filter(move |finding| self.fits(finding) == Some(fit));
        let misses = with(false).count();
        let explained = with(true).filter(|f| f.verdict.is_wrong() && !f.claim.value.is_zero());
        let lengths: Vec<usize> = explained.map(|f| f.claim.value.to_string().len()).collect();
        let is_believable = self.liberties() > 0
            && lengths.iter().sum::<usize>() >= self.liberties()
            && HITS_PER_MISS * misses <= lengths.len();
        is_believable.then(|| with(true).count())
    }

    fn describe(&self, checked: &Findings, hits: usize) -> String {
        let stated = &checked.definition;
        let instead = &self.neighbour.definition;
        let mut parts = Vec::new();
        if instead.question != stated.question {
            let (given, taken) = match instead.question.kind {
                Kind::Open => ("open", "closed"),
                _ => ("closed", "open"),
            };
            parts.push(format!("{given} tours are given as {taken} ones"));
        }
        if instead.boards != stated.boards {
            parts.push(format!(
                "n against 2n: the boards are {}, not {}",
                instead.boards, stated.boards
            ));
        }
        if self.shift != 0 {
            parts.push(format!(
                "the index is shifted: the term given for n belongs to n{:+}",
                self.shift
            ));
        }
        parts.extend(self.factor.map(|factor| factor.to_string()));
        let evidence = match (&checked.terms[..], checked.terms.first().and_then(|f| self.term(f)))
        {
            ([_], Some((Case::Count { subject, question, .. }, Outcome::Counted(count)))) => {
                format!("{question} on {subject}: {count}")
            }
            _ => format!("this fits {hits} terms"),
        };
        format!("{} ({evidence})", parts.join("; "))
    }
}
