//! How to count: the method, the limits, progress and cancellation.

use super::dense::Venue;
use crate::{Error, Result};
use num_bigint::BigUint;
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

/// A way of counting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Whichever is expected to be quickest.
    #[default]
    Auto,
    /// The staged sweep over plain arrays.
    Dense,
    /// The sweep over hash tables of reachable states.
    Sparse,
    /// Dynamic programming over sets of vertices.
    Bitmask,
    /// Pruned search, one tour at a time.
    Backtrack,
    /// A jump along a proved linear recurrence.
    Recurrence,
}

impl Method {
    pub(crate) const ALL: [Self; 6] =
        [Self::Auto, Self::Dense, Self::Sparse, Self::Bitmask, Self::Backtrack, Self::Recurrence];

    /// Its name in an estimate or a report, where `Auto` means that no method had to run.
    pub(crate) fn as_used(self) -> String {
        if self == Self::Auto { "argument".into() } else { self.to_string() }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Sparse => "sparse",
            Self::Bitmask => "bitmask",
            Self::Backtrack => "backtrack",
            Self::Recurrence => "recurrence",
        })
    }
}

/// A modulus from 2 to 2^64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Modulus(u128);

impl Modulus {
    /// Checks a number's range.
    ///
    /// # Errors
    /// Unless `2 <= modulus <= 2^64`.
    pub fn new(modulus: u128) -> Result<Self> {
        match (2..=1 << 64).contains(&modulus) {
            true => Ok(Self(modulus)),
            false => {
                Err(Error::Invalid(format!("a modulus must be from 2 to 2^64, not {modulus}")))
            }
        }
    }

    /// The modulus as a number.
    pub fn get(self) -> u128 {
        self.0
    }
}

/// Stops a count from another thread or a signal handler. Clones share one switch.
///
/// ```
/// use tourcount::{Board, Cancel, Error, Options, Question, count};
///
/// let switch = Cancel::default();
/// let options = Options::default().cancel(switch.clone());
/// switch.cancel();
/// let outcome = count(Board::new(6, 6)?, &Question::closed(), &options);
/// assert!(matches!(outcome, Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes the counts that hold this switch return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a count has got.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The columns finished in this pass; on a graph, the steps.
    pub column: usize,
    /// The columns in a pass.
    pub columns: usize,
    /// The pass under way, from 1.
    pub pass: usize,
    /// The number of passes.
    pub passes: usize,
    /// The share of all the work that is done, from 0 to 1.
    pub fraction: f64,
    /// The bytes now held.
    pub memory_bytes: u64,
}

type OnProgress = Arc<dyn Fn(&Progress) + Send + Sync>;

/// How to count. The default is exact, on all cores, in most of the available memory.
///
/// Clones share one pool of threads, which starts when it is first needed.
///
/// ```
/// use tourcount::{Board, Method, Modulus, Options, Question, count};
///
/// let options = Options::default()
///     .method(Method::Sparse)
///     .modulus(Modulus::new(1000)?)
///     .memory(500_000_000)
///     .on_progress(|now| eprintln!("column {} of {}", now.column, now.columns));
/// assert_eq!(count(Board::new(6, 6)?, &Question::closed(), &options)?.to_string(), "862");
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) method: Method,
    pub(crate) modulus: Option<Modulus>,
    pub(crate) double_check: bool,
    /// Asks a sweep for another order than its usual one, to get a second opinion.
    pub(crate) other_order: bool,
    /// Whether the modulus is a second opinion's own, and not the caller's.
    pub(crate) fresh_modulus: bool,
    /// Asks the dense sweep to count covers in place of tours, as a bound on them.
    pub(crate) covers_for_tours: bool,
    pub(crate) venue: Venue,
    pub(crate) cancel: Cancel,
    threads: Option<usize>,
    memory: Option<u64>,
    on_progress: Option<OnProgress>,
    pool: Arc<OnceLock<rayon::ThreadPool>>,
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("method", &self.method)
            .field("modulus", &self.modulus)
            .field("double_check", &self.double_check)
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

impl Options {
    /// The most threads that a count will start.
    pub(crate) const MAX_THREADS: usize = 1024;

    /// Counts by this method or not at all.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Counts modulo a number.
    #[must_use]
    pub fn modulus(self, modulus: Modulus) -> Self {
        Self { modulus: Some(modulus), ..self }
    }

    /// Uses this many threads, but at least 1 and at most 1024.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.clamp(1, Self::MAX_THREADS)), pool: Arc::default(), ..self }
    }

    /// Uses at most this many bytes.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Counts everything twice, by two methods if two fit, and fails unless they agree.
    #[must_use]
    pub fn double_check(self) -> Self {
        Self { double_check: true, ..self }
    }

    /// Saves progress in this folder, and goes on from what it holds. It implies the dense method.
    ///
    /// A cancelled count saves before it returns. The folder stays locked until these options and
    /// their clones are dropped.
    #[must_use]
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        Self { venue: self.venue.with_checkpoint(Some(folder.into())), ..self }
    }

    /// Saves often enough that a crash loses at most this much work; the default is five minutes.
    #[must_use]
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.venue.checkpoint_every = Some(interval);
        self
    }

    /// Lets the dense method keep in this folder what does not fit in memory.
    #[must_use]
    pub fn spill(mut self, folder: impl Into<PathBuf>) -> Self {
        self.venue.spill = Some(folder.into());
        self
    }

    /// Calls `report` as the count advances.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(report)), ..self }
    }

    /// Stops when this switch is thrown.
    #[must_use]
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    pub(crate) fn thread_count(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.threads.unwrap_or_else(|| *CORES)
    }

    /// The threads, started when they are first needed.
    pub(crate) fn pool(&self) -> Result<&rayon::ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let threads = self.thread_count();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|why| {
            Error::Limit(format!("cannot start {threads} threads: {why}; ask for fewer"))
        })?;
        Ok(self.pool.get_or_init(|| pool))
    }

    /// The bytes that a method may hold, tables and scratch included.
    pub(crate) fn memory_budget(&self) -> u64 {
        self.memory.unwrap_or_else(super::machine::default_budget)
    }

    /// The modulus that the caller gave.
    pub(crate) fn asked_modulus(&self) -> Option<Modulus> {
        self.modulus.filter(|_| !self.fresh_modulus)
    }

    /// Fails once the caller has asked to stop.
    pub(crate) fn proceed(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn report(&self, progress: &Progress) {
        if let Some(report) = &self.on_progress {
            report(progress);
        }
    }

    /// Reduces an exact count by the modulus, if there is one.
    pub(crate) fn reduce(&self, count: BigUint) -> BigUint {
        match self.modulus {
            Some(modulus) => count % modulus.get(),
            None => count,
        }
    }
}
