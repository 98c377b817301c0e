//! What a count is expected to cost, and what it did cost.

use super::Method;
use num_bigint::BigUint;

/// What a count is expected to cost.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Estimate {
    /// The method that would run, or `Auto` if a short argument settles the count.
    pub method: Method,
    /// How many times it would sweep the board.
    pub passes: usize,
    /// In how many slices it would pair two halves; 0 for any other method.
    pub slices: usize,
    /// The most counts held at once.
    pub states: f64,
    /// The peak memory.
    pub memory_bytes: u64,
    /// The peak use of disk.
    pub disk_bytes: u64,
    /// On a cluster, the most bytes that the ranks exchange for one column of one pass.
    pub traffic_bytes: u64,
    /// The memory that would do with a disk to spill to, if that is less.
    pub(crate) spilling_bytes: Option<u64>,
    /// A rough time.
    pub seconds: f64,
    /// That of the work which a checkpoint holds, and which is not in `seconds`.
    pub(crate) saved_seconds: f64,
    /// Whether it fits in the memory allowed.
    pub fits: bool,
}

impl Estimate {
    /// That of one pass, which fits if its memory does.
    pub(crate) fn of_one_pass(
        method: Method,
        states: f64,
        memory_bytes: u64,
        seconds: f64,
        budget: u64,
    ) -> Self {
        let fits = memory_bytes <= budget;
        Self { method, passes: 1, states, memory_bytes, seconds, fits, ..Self::default() }
    }

    /// The cost of counts that run one after another.
    pub(crate) fn total(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self { fits: true, ..Self::default() }, |sum, part| Self {
            method: if part.seconds >= sum.seconds { part.method } else { sum.method },
            passes: sum.passes + part.passes,
            slices: sum.slices + part.slices,
            states: sum.states.max(part.states),
            memory_bytes: sum.memory_bytes.max(part.memory_bytes),
            disk_bytes: sum.disk_bytes.max(part.disk_bytes),
            traffic_bytes: sum.traffic_bytes.max(part.traffic_bytes),
            spilling_bytes: sum.spilling_bytes.max(part.spilling_bytes),
            seconds: sum.seconds + part.seconds,
            saved_seconds: sum.saved_seconds + part.saved_seconds,
            fits: sum.fits && part.fits,
        })
    }
}

/// How a count was obtained.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The method that ran, or `Auto` if a short argument settled the count. Of several, it is one
    /// that did much of the work.
    pub method: Method,
    /// How many times it swept the board.
    pub passes: usize,
    /// In how many slices it paired two halves; 0 for any other method.
    pub slices: usize,
    /// The most counts held at once.
    pub states: u64,
    /// The additions made, or the nodes searched.
    pub additions: u64,
    /// The most bytes that the method held.
    pub memory_bytes: u64,
    /// The wall time.
    pub seconds: f64,
    /// The redundant checks that passed, in words.
    pub checks: Vec<String>,
    /// What the user must be told even if notes are silenced, such as a check that was skipped.
    pub warnings: Vec<String>,
    /// Anything else that the user should be told.
    pub notes: Vec<String>,
}

impl Report {
    pub(crate) fn of_one_pass(
        method: Method,
        states: u64,
        additions: u64,
        memory_bytes: u64,
    ) -> Self {
        Self { method, passes: 1, states, additions, memory_bytes, ..Self::default() }
    }

    /// Adds in a count that ran after this one. A remark that both make is kept once.
    pub fn absorb(&mut self, later: Self) {
        let above_average = later.seconds >= self.seconds / self.passes.max(1) as f64;
        if above_average && later.method != Method::Auto || self.method == Method::Auto {
            self.method = later.method;
        }
        self.passes += later.passes;
        self.slices += later.slices;
        self.states = self.states.max(later.states);
        self.additions = self.additions.saturating_add(later.additions);
        self.memory_bytes = self.memory_bytes.max(later.memory_bytes);
        self.seconds += later.seconds;
        for (kept, remarks) in [
            (&mut self.checks, later.checks),
            (&mut self.warnings, later.warnings),
            (&mut self.notes, later.notes),
        ] {
            for remark in remarks {
                if !kept.contains(&remark) {
                    kept.push(remark);
                }
            }
        }
    }
}

/// A count and its provenance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number, reduced if the options have a modulus.
    pub value: BigUint,
    /// How it was obtained.
    pub report: Report,
}

/// The number in decimal.
impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.value.fmt(f)
    }
}

/// An approximate count. It prints to three figures, as in `1.33e13`, or to four if its error is
/// under 0.1%.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The decimal logarithm of the count, which is −∞ for 0.
    pub log10: f64,
    /// The standard error, as a fraction of the count.
    pub relative_error: f64,
}

impl Approximation {
    pub(crate) fn exactly(count: f64) -> Self {
        Self { log10: count.log10(), relative_error: 0.0 }
    }

    /// The mean of independent estimates, given their natural logarithms, unless all are 0.
    pub(crate) fn mean(logs: &[f64]) -> Option<Self> {
        let top = logs.iter().copied().reduce(f64::max).filter(|top| top.is_finite())?;
        let count = logs.len() as f64;
        let scaled = || logs.iter().map(|log| (log - top).exp());
        let mean = scaled().sum::<f64>() / count;
        let variance = scaled().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Some(Self {
            log10: top / std::f64::consts::LN_10 + mean.log10(),
            relative_error: (variance / count).sqrt() / mean,
        })
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        Self { log10: self.log10 + factor.log10(), ..self }
    }

    /// How many standard errors it is away from a count.
    pub(crate) fn errors_from(&self, count: f64) -> f64 {
        (count / self.value() - 1.0).abs() / self.relative_error
    }

    /// The count, which is infinite beyond 10^308.
    pub fn value(&self) -> f64 {
        10f64.powf(self.log10)
    }
}

impl std::fmt::Display for Approximation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Three figures spell out a count below 1000.
        if self.log10 < 3.0 {
            return write!(f, "{:.0}", self.value());
        }
        let is_sharp = self.relative_error > 0.0 && self.relative_error < 0.001;
        // What would round to 10 belongs to the next power.
        let (decimals, nearly_one) = if is_sharp { (3, 0.99995f64) } else { (2, 0.9995) };
        let exponent = (self.log10 - nearly_one.log10()).floor();
        write!(f, "{:.decimals$}e{exponent}", 10f64.powf(self.log10 - exponent))
    }
}
