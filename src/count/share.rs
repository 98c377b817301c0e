//! A count split into independent shares, for a job array.
//!
//! A count by halves is split into [`Slices`], which add up. Any other is split into passes modulo
//! primes. Every share then works out the same bound on the counts, and from it the same list of
//! primes: a spare one, then as many as it takes for their product to exceed the bound. Share I of N
//! counts modulo every Nth of them. Together the residues determine the counts, and the spare one
//! checks them.

use super::part::Purpose;
use super::slices::Slices;
use super::sum::Sum;
use super::table::Table;
use crate::arith::{
    crt::{Congruence, enough_primes},
    modular::residue,
    primes::primes_below,
};
use crate::base::units;
use crate::method::PlainCount;
use crate::{
    Board, Error, Estimate, Family, Method, Modulus, Options, Question, Report, Result, Subject,
};
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

/// One of several independent parts of a count or a table. [`combine`] merges them, and
/// [`format::share`](crate::format::share) carries them between machines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    pub(crate) whole: SharedCount,
    /// What is counted, as far as its file tells. A table or a graph has no board.
    pub(crate) question: Option<Question>,
    pub(crate) board: Option<Board>,
    /// From 1.
    pub(crate) index: usize,
    pub(crate) work: Work,
    /// What messages call it: the file that it was read from, if any.
    pub(crate) name: String,
}

/// What all the shares of one count have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SharedCount {
    /// What is counted, in words.
    pub title: String,
    /// The index of a table's first term; none for a single count.
    pub first: Option<usize>,
    pub shares: usize,
}

/// What one share has found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Work {
    PrimePasses(PrimePasses),
    Slices(Slices),
}

/// Whole passes, each modulo a prime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PrimePasses {
    /// A bound on each count.
    pub bounds: Vec<BigUint>,
    /// Each count modulo each of this share's primes.
    pub by_prime: BTreeMap<u64, Vec<u64>>,
}

/// What a full set of shares determines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Combined {
    /// What was counted, in words.
    pub title: String,
    /// The n of a table's first term; none for a single count.
    pub first: Option<usize>,
    /// The count, or the terms of the table.
    pub counts: Vec<BigUint>,
    /// The redundant checks that passed, in words.
    pub checks: Vec<String>,
    /// The checks that could not be made, in words.
    pub notes: Vec<String>,
    /// What a b-file records as its command.
    pub(crate) command: Option<Arc<str>>,
}

/// Makes share `index` of `shares`, counted from 1, of what [`count`](crate::count()) would do.
///
/// It holds slices under [`Method::Halves`], and under [`Method::Auto`] if the halves apply and have
/// 10^10 states or more, unless few of those can be reached. Otherwise it holds residues.
///
/// ```
/// use tourcount::{Board, Options, Question, combine, share};
///
/// let board = Board::new(5, 6)?;
/// let options = Options::default();
/// let (one, _) = share(&board, &Question::closed(), (1, 2), &options)?;
/// let (two, _) = share(&board, &Question::closed(), (2, 2), &options)?;
/// assert_eq!(combine(&[one, two])?.counts, [8u32.into()]);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// As for [`count`](crate::count()). Only exact counts of tours and undirected covers are shared.
pub fn share(
    subject: impl Into<Subject>,
    question: &Question,
    (index, shares): (usize, usize),
    options: &Options,
) -> Result<(Share, Report)> {
    let subject = subject.into();
    let whole = SharedCount { title: format!("{question} on {subject}"), first: None, shares };
    whole.check(index, options)?;
    let (work, report) = match Slices::count(&subject, question, (index, shares), options)? {
        Some((slices, report)) => (Work::Slices(slices), report),
        None => whole.passes(index, question, options, &subject)?,
    };
    let board = if let Subject::Board(board) = subject { Some(board) } else { None };
    Ok((Share { board, ..whole.share(index, question, work) }, report))
}

/// The same as [`share`], for what [`table`](crate::table()) would do.
///
/// # Errors
/// As for [`share`].
pub fn share_table(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    (index, shares): (usize, usize),
    options: &Options,
) -> Result<(Share, Report)> {
    let whole = SharedCount {
        title: format!("{question} on {family}"),
        first: Some(*terms.start()),
        shares,
    };
    whole.check(index, options)?;
    let (work, report) = whole.passes(index, question, options, &Terms { family, terms })?;
    Ok((whole.share(index, question, work), report))
}

/// What is shared: one count, or the terms of a table.
trait Counted {
    fn counts(&self, _: &Question, _: Purpose, _: &Options) -> Result<(Vec<BigUint>, Report)>;

    /// What their bounds would cost.
    fn bound_estimate(&self, _: &Question, _: &Options) -> Result<Estimate>;
}

impl Counted for Subject {
    fn counts(
        &self,
        question: &Question,
        purpose: Purpose,
        options: &Options,
    ) -> Result<(Vec<BigUint>, Report)> {
        let (count, report) = Sum::new(self, question, purpose, options)?.run(&PlainCount)?;
        Ok((vec![count], report))
    }

    fn bound_estimate(&self, question: &Question, options: &Options) -> Result<Estimate> {
        Sum::new(self, question, Purpose::Bound, options)?.estimate(&PlainCount)
    }
}

struct Terms<'a> {
    family: &'a Family,
    terms: RangeInclusive<usize>,
}

impl Counted for Terms<'_> {
    fn counts(
        &self,
        question: &Question,
        purpose: Purpose,
        options: &Options,
    ) -> Result<(Vec<BigUint>, Report)> {
        let mut counts = Vec::new();
        let table = Table::new(self.family, self.terms.clone(), question, options)?;
        let report = table.wanted_for(purpose).run(&mut |_, count, _| {
            counts.push(count);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((counts, report))
    }

    fn bound_estimate(&self, question: &Question, options: &Options) -> Result<Estimate> {
        let table = Table::new(self.family, self.terms.clone(), question, options)?;
        table.wanted_for(Purpose::Bound).estimate()
    }
}

/// A bound on each count: the covers by cycles, by whichever sweep is quicker. The dense one also
/// decides what can be shared.
fn bounds(counted: &dyn Counted, question: &Question, options: &Options) -> Result<Vec<BigUint>> {
    /// Bounds that take less than this are not worth another estimate.
    const QUICK_SECONDS: f64 = 1.0;
    let plain = &Question { distinct: false, symmetry: None, ..question.clone() };
    let [dense, sparse] = [Method::Dense, Method::Sparse].map(|method| Options {
        method,
        double_check: false,
        ..options.clone()
    });
    let seconds = |estimate: Result<Estimate>| {
        estimate.ok().filter(|it| it.fits).map_or(f64::INFINITY, |it| it.seconds)
    };
    let dense_seconds = match counted.bound_estimate(plain, &dense) {
        Err(Error::Unsupported(_)) => {
            let why = "`pass` shares only tours and undirected covers; count without it";
            return Err(Error::Unsupported(why.into()));
        }
        estimate => seconds(estimate),
    };
    let is_sparse = dense_seconds > QUICK_SECONDS
        && seconds(counted.bound_estimate(plain, &sparse)) < dense_seconds;
    Ok(counted.counts(plain, Purpose::Bound, if is_sparse { &sparse } else { &dense })?.0)
}

/// The spare prime, then the others. They fit 4-byte words, which need the least memory.
fn primes(bounds: &[BigUint]) -> Vec<u64> {
    let bound = bounds.iter().max().cloned().unwrap_or_default();
    let mut candidates = primes_below(1 << 31);
    let mut primes = Vec::from_iter(candidates.next());
    primes.extend(enough_primes(candidates, &bound));
    primes
}

impl SharedCount {
    /// The items that fall to one share.
    fn dealt<'a, T>(
        &self,
        items: &'a [T],
        index: usize,
    ) -> impl Iterator<Item = &'a T> + use<'a, T> {
        items.iter().skip(index - 1).step_by(self.shares)
    }

    /// Refuses a share that cannot be.
    fn check(&self, index: usize, options: &Options) -> Result<()> {
        if !(1..=self.shares).contains(&index) {
            let why = format!("there is no share {index} of {}; they count from 1", self.shares);
            return Err(Error::Invalid(why));
        }
        if options.asked_modulus().is_some() {
            let why = "`pass` does not go with `modulus`: shares make up an exact count";
            return Err(Error::Invalid(why.into()));
        }
        Ok(())
    }

    fn share(self, index: usize, question: &Question, work: Work) -> Share {
        let name = format!("share {index}");
        Share { whole: self, question: Some(question.clone()), board: None, index, work, name }
    }

    /// Makes the passes of one share.
    fn passes(
        &self,
        index: usize,
        question: &Question,
        options: &Options,
        counted: &dyn Counted,
    ) -> Result<(Work, Report)> {
        let bounds = bounds(counted, question, options)?;
        let primes = primes(&bounds);
        let mut by_prime = BTreeMap::new();
        let mut report = Report::default();
        for &prime in self.dealt(&primes, index) {
            let options = options.clone().modulus(Modulus::new(prime.into())?);
            let (counts, pass) = counted.counts(question, Purpose::Share, &options)?;
            by_prime.insert(prime, counts.iter().map(|count| residue(count, prime)).collect());
            report.absorb(pass);
        }
        let passes = if primes.len() == 1 { "pass" } else { "passes" };
        let made = by_prime.len();
        report.notes.push(format!("this share made {made} of the {} {passes}", primes.len()));
        Ok((Work::PrimePasses(PrimePasses { bounds, by_prime }), report))
    }
}

impl Share {
    /// Completes "this and the other ...", if they cannot be combined.
    fn clash(&self, other: &Self) -> Option<&'static str> {
        let foreign = "are shares of different counts; leave one out";
        // A title does not say where the holes are.
        let boards = self.board.as_ref().zip(other.board.as_ref());
        match (&self.work, &other.work) {
            _ if self.whole != other.whole => Some(foreign),
            _ if boards.is_some_and(|(ours, theirs)| ours != theirs) => Some(foreign),
            (Work::PrimePasses(ours), Work::PrimePasses(theirs)) => {
                (ours.bounds != theirs.bounds).then_some(foreign)
            }
            (Work::Slices(ours), Work::Slices(theirs)) => (!ours.goes_with(theirs)).then_some(
                "are slices of different cuts or boards; leave one out, \
                 or count it again with the other's command and version",
            ),
            (Work::Slices(_), _) => Some(
                "are of different kinds, slices and residues; count the first again \
                 with `method=dense`, or the second with `method=halves`",
            ),
            (Work::PrimePasses(_), _) => Some(
                "are of different kinds, residues and slices; count the first again \
                 with `method=halves`, or the second with `method=dense`",
            ),
        }
    }

    fn slices(&self) -> Option<(&str, &Slices)> {
        let Work::Slices(slices) = &self.work else { return None };
        Some((&self.name, slices))
    }

    /// Its name and what it is a share of.
    fn describe(&self) -> String {
        let SharedCount { title, shares, .. } = &self.whole;
        format!("{} ({} in {})", self.name, title.escape_debug(), units::counted(shares, "share"))
    }
}

/// The counts that a full set of shares determines, in whatever order the shares come. [`share`]
/// has an example. The sum of slices on a board is checked as a long count is, against the
/// symmetric tours and against sampling, which may take some minutes.
///
/// # Errors
/// [`Error::Invalid`] if a share is missing, repeated or of another count, and
/// [`Error::CheckFailed`] if the shares contradict each other, or their sum fails a check.
pub fn combine(shares: &[Share]) -> Result<Combined> {
    combine_with(shares, &Options::default())
}

/// As [`combine`], whose checks keep to the options' threads, memory and cancellation.
///
/// # Errors
/// As for [`combine`], or if the options have a modulus.
pub fn combine_with(shares: &[Share], options: &Options) -> Result<Combined> {
    if options.asked_modulus().is_some() {
        return Err(Error::Invalid("shares make up an exact count; drop `modulus`".into()));
    }
    let first = full_set(shares)?;
    let (counts, Report { checks, warnings: notes, .. }) = match &first.work {
        Work::PrimePasses(PrimePasses { bounds, .. }) => {
            let checks = vec!["a further pass modulo a spare prime agreed".into()];
            (from_residues(shares, bounds)?, Report { checks, ..Report::default() })
        }
        Work::Slices(_) => {
            let mut in_order = Vec::from_iter(shares);
            in_order.sort_by_key(|share| share.index);
            let slices = Vec::from_iter(in_order.into_iter().filter_map(Share::slices));
            let asked = shares.iter().find_map(|it| it.board.as_ref().zip(it.question.as_ref()));
            let (count, report) = Slices::total(&slices, asked, &options.context)?;
            (vec![count], report)
        }
    };
    let SharedCount { title, first, .. } = first.whole.clone();
    Ok(Combined { title, first, counts, checks, notes, command: options.command.clone() })
}

/// The first share, if they are all of one count and each is there once.
fn full_set(shares: &[Share]) -> Result<&Share> {
    let refuse = |why: String| Err(Error::Invalid(why));
    let Some(first) = shares.first() else { return refuse("name the files of the shares".into()) };
    let fullest = shares.iter().find(|share| share.board.is_some()).unwrap_or(first);
    let all = first.whole.shares;
    let mut named = BTreeMap::new();
    for share @ Share { index, name, .. } in shares {
        for other in [first, fullest] {
            if let Some(clash) = share.clash(other) {
                return refuse(format!("{} and {} {clash}", share.describe(), other.describe()));
            }
        }
        if let Some(twin) = named.insert(*index, name) {
            return refuse(format!(
                "{twin} and {name} are both share {index} of {all}; leave one out"
            ));
        }
    }
    let Some(missing) = (1..=all).find(|index| !named.contains_key(index)) else {
        return Ok(first);
    };
    let others = all - named.len() - 1;
    let others = if others > 0 { format!(", and {others} more") } else { String::new() };
    refuse(format!(
        "share {missing} of {all} is missing{others}; count it with `pass={missing}/{all}`"
    ))
}

/// The Chinese remainder theorem, checked by the spare prime.
fn from_residues(shares: &[Share], bounds: &[BigUint]) -> Result<Vec<BigUint>> {
    let primes = primes(bounds);
    let mut passes = BTreeMap::new();
    for Share { whole, index, work, name, .. } in shares {
        let Work::PrimePasses(PrimePasses { by_prime, .. }) = work else { continue };
        let complete = by_prime.values().all(|residues| residues.len() == bounds.len());
        if !complete || !by_prime.keys().rev().eq(whole.dealt(&primes, *index)) {
            let why = format!("{name} does not hold the passes of share {index}; count it again");
            return Err(Error::Invalid(why));
        }
        passes.extend(by_prime);
    }
    let (&spare, checks) = passes.pop_last().expect("there is a spare prime");
    let count = |(term, bound): (usize, &BigUint)| {
        let mut count = Congruence::default();
        for (&&prime, residues) in &passes {
            count.learn(residues[term] % prime, prime);
        }
        if count.value <= *bound && residue(&count.value, spare) == checks[term] {
            return Ok(count.value);
        }
        let why = "the shares disagree with the spare prime, so one of them is wrong or counts \
                   something else; count them again";
        Err(Error::CheckFailed(why.into()))
    };
    bounds.iter().enumerate().map(count).collect()
}
