//! The law of growth of the counts on a strip: sweep in one rounded word until it has settled.

use crate::count::lower::strip;
use crate::count::{Purpose, Table};
use crate::series::{Law, Measured, Sample};
use crate::{Error, Estimate, Family, Options, Question, Report, Result};
use std::ops::ControlFlow;
use std::time::Instant;

/// The columns of one sweep after another, beyond the irregular ones.
const LENGTHS: [usize; 5] = [100, 200, 800, 3200, 12_800];
/// Over more columns, the ratio of two terms may be beyond floating point.
const LONGEST_STEP: usize = 48;
/// No law is believed on fewer columns than this, nor fewer terms.
const FEWEST: usize = 24;
/// A law with a larger relative error has not converged.
const MOST_DOUBT: f64 = 1e-6;
/// So many digits are enough, where more would take over [`DEAR_SECONDS`].
const ENOUGH_DIGITS: i32 = 10;
const DEAR_SECONDS: f64 = 5.0;
/// A quicker sweep runs to its end before a law is looked for.
const QUICK_SECONDS: f64 = 0.2;
/// A longer sweep may take this long, or three times as long as the first.
const PATIENCE: f64 = 60.0;
/// A sweep of twice the length that takes less than so many times as long has columns as cheap.
const AS_CHEAP: f64 = 2.5;
/// Rounding leaves no more than these.
const GROWTH_DIGITS: i32 = 14;
const GROWTH_DECIMALS: i32 = 12;
const COEFFICIENT_DIGITS: i32 = 11;

/// A number that is known to some digits. It prints as those, and the last may be off by one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digits(String);

impl Digits {
    /// The number that the digits spell.
    pub fn value(&self) -> f64 {
        self.0.parse().expect("it was written from a number")
    }

    fn zero() -> Self {
        Self("0".into())
    }

    fn of_growth(growth: Measured) -> Self {
        let digits = growth.digits().min(GROWTH_DIGITS);
        let decimals = (digits - 1 - growth.magnitude()).clamp(0, GROWTH_DECIMALS);
        Self(format!("{:.*}", decimals as usize, growth.value))
    }

    fn of_coefficient(coefficient: &Measured) -> Self {
        match usize::try_from(coefficient.digits().min(COEFFICIENT_DIGITS) - 1) {
            Ok(decimals) => Self(format!("{:.*e}", decimals, coefficient.value)),
            Err(_) => Self::zero(),
        }
    }
}

impl std::fmt::Display for Digits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// The law a(n) ~ (c₀ + c₁n + …)·ρⁿ of the counts on boards of n columns. It is extrapolated from
/// the counts, and is not proved.
#[derive(Clone, Debug)]
pub struct GrowthLaw {
    pub(crate) family: Family,
    pub(crate) question: Question,
    growth: Digits,
    coefficients: Vec<Digits>,
    odd_coefficients: Option<Vec<Digits>>,
    columns: usize,
    /// The most fading powers that were fitted beside it.
    pub(crate) powers: usize,
    report: Report,
}

impl GrowthLaw {
    /// ρ, the factor by which the counts grow in a column. It is 0 if they end in zeros.
    pub fn growth(&self) -> &Digits {
        &self.growth
    }

    /// c₀, c₁, … for even n. There is only a 0 if those counts are 0, or grow more slowly than ρⁿ.
    pub fn coefficients(&self) -> &[Digits] {
        &self.coefficients
    }

    /// The same for odd n, if they differ.
    pub fn odd_coefficients(&self) -> Option<&[Digits]> {
        self.odd_coefficients.as_deref()
    }

    /// The columns of the longest board that was counted.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// How the counts were obtained.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

/// Finds how the counts on a strip grow. With a step, it looks only at the multiples of that.
///
/// ```
/// use tourcount::{Family, Options, Question, sequence};
///
/// let law = sequence::growth(&Family::strip(3), &Question::closed(), &Options::default())?;
/// assert_eq!(law.growth().to_string(), "3.119490456755");
/// assert_eq!(law.coefficients()[0].to_string(), "1.8986448800e-4");
/// assert_eq!(law.odd_coefficients().unwrap()[0].value(), 0.0);
/// tourcount::format::growth::text(&mut std::io::stdout(), &law)?;
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// [`Error::Limit`] if no law settles within reach, and [`Error::Invalid`] if the family is no
/// strip or the options have a modulus. Otherwise as for [`table`](crate::table()).
pub fn growth(family: &Family, question: &Question, options: &Options) -> Result<GrowthLaw> {
    if options.modulus.is_some() {
        return Err(Error::Invalid("residues do not grow; drop `modulus`".into()));
    }
    strip::check(family, question)?;
    let family = &family.unshifted();
    if family.step > LONGEST_STEP {
        let why = format!("a law of growth takes a `step` of at most {LONGEST_STEP} columns");
        return Err(Error::Limit(why));
    }
    let (began, step) = (Instant::now(), family.step);
    let irregular = strip::irregular_columns(family, question);
    let (mut counts, mut report) = (Counts { step, irregular, all: Vec::new() }, Report::default());
    let (mut laws, mut patience) = (None, None);
    let sweep = |first: usize, length: usize| -> Result<(Table, Estimate)> {
        let last = length.div_ceil(step).max(length / 4).saturating_add(irregular / step);
        let table =
            Table::new(family, first..=last, question, options)?.wanted_for(Purpose::Growth);
        let estimate = table.estimate()?;
        Ok((table, estimate))
    };
    for length in LENGTHS {
        let (table, estimate) = sweep(counts.all.len() + 1, length)?;
        let is_dear = estimate.seconds > DEAR_SECONDS;
        let is_as_cheap = |(_, longer): (Table, Estimate)| {
            longer.fits && longer.seconds < AS_CHEAP * estimate.seconds
        };
        // A dear sweep ends as soon as the law has settled, but the next would start all over.
        if is_dear && length == LENGTHS[0] && sweep(1, LENGTHS[1]).is_ok_and(is_as_cheap) {
            continue;
        }
        match patience {
            None => patience = Some(PATIENCE.max(3.0 * estimate.seconds)),
            Some(most) if estimate.seconds > most || !estimate.fits => break,
            Some(_) if is_dear && has(&laws, ENOUGH_DIGITS) => break,
            Some(_) => {}
        }
        let digits = if is_dear { ENOUGH_DIGITS } else { GROWTH_DIGITS };
        report.absorb(table.run(&mut |n, count, _| {
            counts.all.push(Sample::new(n * step, &count));
            // Zeros are believed only at the end, since tours may begin late.
            let grows = |laws: &Vec<Option<Law>>| laws.iter().any(Option::is_some);
            let looks = estimate.seconds > QUICK_SECONDS && n.is_multiple_of(2);
            let is_over = looks && has(&counts.laws().filter(grows), digits);
            Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?);
        laws = counts.laws();
        if has(&laws, digits) {
            break;
        }
        if laws.is_none() {
            counts.refuse_a_longer_period()?;
        }
    }
    let columns = counts.all.len() * step;
    let laws = laws.ok_or_else(|| {
        Error::Limit(format!(
            "the law of growth on {family} has not converged after {columns} columns, and more \
             are out of reach; if the counts oscillate, give their period as `step=S`"
        ))
    })?;
    let (growth, coefficients, odd_coefficients) = together(&laws);
    Ok(GrowthLaw {
        family: family.clone(),
        question: question.clone(),
        growth,
        coefficients,
        odd_coefficients,
        columns,
        powers: laws.iter().flatten().map(|law| law.powers).max().unwrap_or(0),
        report: Report { seconds: began.elapsed().as_secs_f64(), ..report },
    })
}

/// The counts so far.
struct Counts {
    step: usize,
    /// The columns that may follow no rule.
    irregular: usize,
    all: Vec<Sample>,
}

impl Counts {
    /// The law on an even number of columns and, if there are such boards, on an odd one.
    fn laws(&self) -> Option<Vec<Option<Law>>> {
        self.by_residue(1 + self.step % 2)
    }

    /// For each residue of a term's number, its law, or none if it ends in zeros. There is nothing
    /// unless all have converged.
    fn by_residue(&self, period: usize) -> Option<Vec<Option<Law>>> {
        let law = |residue| {
            let class =
                self.all.iter().filter(|count| count.columns / self.step % period == residue);
            let class: Vec<_> =
                class.filter(|count| count.columns > self.irregular).copied().collect();
            match class[class.len() / 2..].iter().all(Sample::is_zero) {
                true => Some(None),
                false => Law::of(&class).filter(|law| law.doubt() <= MOST_DOUBT).map(Some),
            }
        };
        let is_long = self.all.len() >= FEWEST + self.irregular / self.step;
        is_long.then(|| (0..period).map(law).collect())?
    }

    /// Counts that repeat with a longer period would never converge.
    fn refuse_a_longer_period(&self) -> Result<()> {
        let differ = |laws: &[Option<Law>]| {
            let same = 1 + self.step % 2;
            laws.iter().zip(&laws[same..]).any(|pair| match pair {
                (Some(a), Some(b)) => !a.may_equal(b),
                (a, b) => a.is_some() != b.is_some(),
            })
        };
        let is_period = |&period: &usize| self.by_residue(period).is_some_and(|laws| differ(&laws));
        let Some(period) = (2..=12).filter(|n| (n * self.step).is_multiple_of(2)).find(is_period)
        else {
            return Ok(());
        };
        let period = period * self.step;
        Err(Error::Limit(format!(
            "no one law holds for each parity: it depends on the columns modulo {period}; \
             `step={period}` gives that of the multiples of {period}"
        )))
    }
}

/// Whether every law has this many digits, or all that are ever printed.
fn has(laws: &Option<Vec<Option<Law>>>, digits: i32) -> bool {
    let has = |law: &Law| {
        law.growth.digits() >= digits.min(GROWTH_DECIMALS + 1 + law.growth.magnitude())
            && law.leading().digits() >= digits.min(COEFFICIENT_DIGITS)
    };
    laws.as_ref().is_some_and(|laws| laws.iter().flatten().all(has))
}

/// The growth of the faster parity, the coefficients for even n, and those for odd n if they differ.
fn together(laws: &[Option<Law>]) -> (Digits, Vec<Digits>, Option<Vec<Digits>>) {
    let growths = laws.iter().flatten().map(|law| law.growth);
    let Some(fastest) = growths.max_by(|a, b| a.value.total_cmp(&b.value)) else {
        return (Digits::zero(), vec![Digits::zero()], None);
    };
    let leading = |law: &&Law| law.growth.may_equal(fastest);
    let laws: Vec<_> = laws.iter().map(|law| law.as_ref().filter(leading)).collect();
    let best = laws.iter().flatten().min_by(|a, b| a.doubt().total_cmp(&b.doubt()));
    let growth = Digits::of_growth(best.map_or(fastest, |law| law.growth));
    let coefficients = |law: Option<&Law>| match law {
        Some(law) => law.coefficients.iter().map(Digits::of_coefficient).collect(),
        None => vec![Digits::zero()],
    };
    match laws[..] {
        [Some(even), Some(odd)] if even.may_equal(odd) => {
            (growth, coefficients(best.copied()), None)
        }
        _ => (growth, coefficients(laws[0]), laws.get(1).copied().map(coefficients)),
    }
}
