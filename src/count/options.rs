//! How to count: the method, the limits, progress and cancellation.

use crate::base::{Checkpoint, Context};
use crate::{Cancel, Method, Modulus, Progress};
use num_bigint::BigUint;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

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
    pub(crate) command: Option<Arc<str>>,
    pub(crate) context: Context,
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("method", &self.method)
            .field("modulus", &self.modulus)
            .field("double_check", &self.double_check)
            .field("threads", &self.context.thread_count())
            .field("memory", &self.context.memory)
            .finish_non_exhaustive()
    }
}

impl Options {
    /// The most threads that can be asked for.
    pub const MOST_THREADS: usize = Context::MOST_THREADS;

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

    /// Uses this many threads, from 1 to 1024. A count starts no more than twice the cores, or 4,
    /// since more would only slow it. An estimate believes the number.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { context: self.context.with_threads(threads), ..self }
    }

    /// Uses at most this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.context.memory = Some(bytes);
        self
    }

    /// Counts everything twice, by two methods if two fit, and fails unless they agree.
    #[must_use]
    pub fn double_check(self) -> Self {
        Self { double_check: true, ..self }
    }

    /// Saves progress in this folder, and goes on from what it holds. It implies the dense method
    /// or the halves.
    ///
    /// A cancelled count saves before it returns. The folder stays locked until these options and
    /// their clones are dropped.
    #[must_use]
    pub fn checkpoint(mut self, folder: impl Into<PathBuf>) -> Self {
        self.context.checkpoint = Some(Checkpoint { path: folder.into(), lock: Arc::default() });
        self
    }

    /// Saves this often, as far as the method can; the default is five minutes. The dense sweep can
    /// save only between two stages, and the halves between two slices.
    #[must_use]
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.context.checkpoint_every = Some(interval);
        self
    }

    /// Lets the dense method or the halves keep in this folder what does not fit in memory. A long
    /// count by halves also saves its slices there, unless it has a checkpoint. It must not be a tmpfs.
    #[must_use]
    pub fn spill(mut self, folder: impl Into<PathBuf>) -> Self {
        self.context.spill = Some(folder.into());
        self
    }

    /// Makes estimates for a machine that has this many bytes to [`spill`](Self::spill) to, with or
    /// without a folder. A count plans for no more than this, nor for more than its folder has.
    #[must_use]
    pub fn disk(mut self, bytes: u64) -> Self {
        self.context.disk = Some(bytes);
        self
    }

    /// Calls `report` as the count advances.
    #[must_use]
    pub fn on_progress(mut self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.context.on_progress = Some(Arc::new(report));
        self
    }

    /// Calls `tell` with news that cannot wait for the [`Report`](crate::Report), such as that a long
    /// count is not being saved.
    #[must_use]
    pub fn on_notice(mut self, tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.context.on_notice = Some(Arc::new(tell));
        self
    }

    /// Stops when this switch is thrown.
    #[must_use]
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.context.cancel = cancel;
        self
    }

    /// Gives up with [`Error::Limit`](crate::Error::Limit) once this much time has passed. The
    /// clock starts now, so the limit holds for all the work that these options are used for.
    #[must_use]
    pub fn timeout(self, limit: Duration) -> Self {
        Self { context: self.context.with_timeout(Some(limit)), ..self }
    }

    /// Names the command or script that asks for the count. A b-file records it in its header,
    /// with the version of this crate.
    #[must_use]
    pub fn command(self, command: &str) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// The bytes that may be used: those given to [`memory`](Self::memory), or else most of what
    /// the machine has left.
    pub fn memory_budget(&self) -> u64 {
        self.context.memory_budget()
    }

    /// Most of what the machine has left now. The default budget is what this was at the first
    /// count, so a program that lives long may want to give it to [`memory`](Self::memory) anew.
    pub fn available_memory() -> u64 {
        crate::base::safe_budget()
    }

    /// Whether work with these options was told to stop by their [`timeout`](Self::timeout).
    pub fn has_timed_out(&self) -> bool {
        self.context.has_timed_out()
    }

    /// The number of threads that will be used.
    pub fn thread_count(&self) -> usize {
        self.context.thread_count()
    }

    /// The number given to [`modulus`](Self::modulus), if any.
    pub fn asked_modulus(&self) -> Option<Modulus> {
        self.modulus
    }

    /// The same for an estimate.
    pub(crate) fn supposed(&self) -> Self {
        Self { context: self.context.supposed(), ..self.clone() }
    }

    /// Reduces an exact count by the modulus, if there is one.
    pub(crate) fn reduce(&self, count: BigUint) -> BigUint {
        match self.modulus {
            Some(modulus) => count % modulus.get(),
            None => count,
        }
    }
}
