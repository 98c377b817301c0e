//! What work may use and whom it tells: threads, memory, folders, time, cancellation and progress.

use super::{Bounds, Error, Lock, Result, Team};
use rayon::prelude::*;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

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

/// Why work must stop before it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
    Cancelled,
    /// It was allowed this long.
    TimedOut(Duration),
}

impl Interruption {
    pub fn error(self) -> Error {
        match self {
            Self::Cancelled => Error::Cancelled,
            Self::TimedOut(limit) => Error::Limit(format!(
                "the search gave up after {} s, so the question is open; a longer `timeout` may settle it",
                limit.as_secs_f64()
            )),
        }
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
    /// Whether `pass` and `passes` count the slices of the halves method.
    pub sliced: bool,
    /// The share of all the work that is done, from 0 to 1. A double check and the guards are
    /// part of that work.
    pub fraction: f64,
    /// The bytes now held.
    pub memory_bytes: u64,
    /// What is known so far of a least or greatest value. How much work is left is then unknown.
    pub optimum: Option<Bounds>,
}

/// As much as is known of the place and the memory, such as `column 3 of 8, pass 1 of 2, 50 MB`.
impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { column, columns, pass, passes, memory_bytes, .. } = *self;
        let unit = if self.sliced { "slice" } else { "pass" };
        // The halves pass the same few columns again and again.
        let parts = [
            self.optimum.map(|bounds| bounds.to_string()),
            (columns > 1 && !self.sliced).then(|| format!("column {column} of {columns}")),
            (passes > 1).then(|| format!("{unit} {pass} of {passes}")),
            (memory_bytes > 0).then(|| super::units::bytes(memory_bytes)),
        ];
        f.write_str(&Vec::from_iter(parts.into_iter().flatten()).join(", "))
    }
}

type OnProgress = Arc<dyn Fn(&Progress) + Send + Sync>;
type OnNotice = Arc<dyn Fn(&str) + Send + Sync>;

/// The folder in which a long run saves its progress.
#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub path: PathBuf,
    /// Set by the run's first sweep, and so held until every clone is dropped.
    pub lock: Arc<OnceLock<Option<Lock>>>,
}

/// Clones share one pool of threads.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub cancel: Cancel,
    /// When the clock was started, and how long work may go on from then.
    pub timeout: Option<(Instant, Duration)>,
    pub memory: Option<u64>,
    pub on_progress: Option<OnProgress>,
    pub on_notice: Option<OnNotice>,
    pub checkpoint: Option<Checkpoint>,
    /// How often to save, as far as the method can; five minutes if not given.
    pub checkpoint_every: Option<Duration>,
    pub spill: Option<PathBuf>,
    /// The bytes that may be spilled, in place of what is free in that folder.
    pub disk: Option<u64>,
    /// The processes that share each sweep.
    pub team: Option<Team>,
    timed_out: Arc<AtomicBool>,
    threads: Option<usize>,
    supposed: bool,
    pool: Arc<OnceLock<rayon::ThreadPool>>,
}

impl Context {
    /// The most threads that can be asked for.
    pub const MOST_THREADS: usize = 1024;

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.clamp(1, Self::MOST_THREADS)), pool: Arc::default(), ..self }
    }

    /// The same, with at most so much time from now, or with no limit.
    pub fn with_timeout(mut self, limit: Option<Duration>) -> Self {
        self.timeout = limit.map(|limit| (Instant::now(), limit));
        self.timed_out = Arc::default();
        self
    }

    /// The team, which may be this process alone.
    pub fn team(&self) -> Team {
        self.team.unwrap_or(Team::ALONE)
    }

    /// Whether a method must be able to save its state or to share it.
    pub fn needs_dense(&self) -> bool {
        self.checkpoint.is_some() || self.team.is_some()
    }

    /// The same for an estimate, which may speak of another machine and so believes the threads.
    pub fn supposed(&self) -> Self {
        Self { supposed: true, ..self.clone() }
    }

    /// The threads to divide work among. The ranks of a team must agree on it, whatever their
    /// cores.
    pub fn thread_count(&self) -> usize {
        match self.threads {
            Some(threads) if self.supposed || self.team.is_some() => threads,
            _ => self.useful_threads(),
        }
    }

    /// How many times quicker than one thread all of them are forecast to be.
    pub fn speedup(&self) -> f64 {
        Self::speedup_of(self.thread_count() as f64)
    }

    /// The same for so many threads, by Amdahl's law.
    pub fn speedup_of(threads: f64) -> f64 {
        /// The share of the work that threads do not shorten. It is an assumption, since the program
        /// has been timed only on two cores.
        const SERIAL: f64 = 0.02;
        threads / (1.0 + SERIAL * (threads - 1.0))
    }

    /// Those that were asked for, unless so many would only get in each other's way.
    fn useful_threads(&self) -> usize {
        let cores = super::machine::cores();
        let most = (2 * cores).max(4);
        self.threads.map_or(cores, |threads| threads.min(most))
    }

    /// The threads, started when they are first needed.
    pub fn pool(&self) -> Result<&rayon::ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let threads = self.useful_threads();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|why| {
            Error::Limit(format!("cannot start {threads} threads: {why}; ask for fewer"))
        })?;
        Ok(self.pool.get_or_init(|| pool))
    }

    /// The result of `work` on each input, in order. Each is a job for the threads, and should be
    /// worth waking one. All callers share one copy of rayon's loop, which is slow to compile.
    pub fn map_in_parallel<I: Send, T: Send>(
        &self,
        inputs: impl IntoIterator<Item = I>,
        work: impl Fn(I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let jobs = Vec::from_iter(inputs.into_iter().map(|input| Mutex::new((Some(input), None))));
        self.in_parallel(jobs.len(), &|job| {
            let (input, output) = &mut *jobs[job].lock().expect("a job is taken once");
            *output = input.take().map(&work);
        })?;
        Ok(jobs.into_iter().filter_map(|job| job.into_inner().expect("it has ended").1).collect())
    }

    fn in_parallel(&self, jobs: usize, work: &(dyn Fn(usize) + Sync)) -> Result<()> {
        self.pool()?.install(|| (0..jobs).into_par_iter().with_max_len(1).for_each(work));
        Ok(())
    }

    /// The bytes that a method may hold, tables and scratch included.
    pub fn memory_budget(&self) -> u64 {
        self.memory.unwrap_or_else(super::machine::default_budget)
    }

    /// Whether there is a disk to spill to. An estimate needs only its size.
    pub fn may_spill(&self) -> bool {
        self.spill.is_some() || self.supposed && self.disk.is_some()
    }

    /// The bytes that a method may plan to spill.
    pub fn disk_budget(&self) -> u64 {
        let free = || self.spill.as_deref().and_then(super::free_space).unwrap_or(0);
        match self.disk {
            Some(bytes) if self.supposed => bytes,
            Some(bytes) => bytes.min(free()),
            None => free(),
        }
    }

    /// Why work must stop, if it must.
    pub fn interruption(&self) -> Option<Interruption> {
        if self.cancel.is_cancelled() {
            return Some(Interruption::Cancelled);
        }
        let (began, limit) = self.timeout?;
        if began.elapsed() < limit {
            return None;
        }
        self.timed_out.store(true, Ordering::Relaxed);
        Some(Interruption::TimedOut(limit))
    }

    /// Whether work under this timeout was told to stop for lack of time.
    pub fn has_timed_out(&self) -> bool {
        self.timed_out.load(Ordering::Relaxed)
    }

    /// Fails once the caller has asked to stop, or the time is up.
    pub fn proceed(&self) -> Result<()> {
        self.interruption().map_or(Ok(()), |why| Err(why.error()))
    }

    /// The same for a part of the work, which takes the whole through this range of shares.
    pub fn during(&self, shares: Range<f64>) -> Self {
        self.translated(move |part| {
            let fraction = (1.0 - part.fraction) * shares.start + part.fraction * shares.end;
            Progress { fraction, ..*part }
        })
    }

    /// The same for each of some parts of the work, which follow each other and are expected to
    /// take so many seconds.
    pub fn divided(&self, seconds: &[f64]) -> Vec<Self> {
        // Work that takes no time still has a share, so that no total is 0.
        let weights = || seconds.iter().map(|seconds| seconds.max(1e-9));
        let total: f64 = weights().sum();
        let mut done = 0.0;
        let mut parts = Vec::new();
        for weight in weights() {
            parts.push(self.during(done / total..(done + weight) / total));
            done += weight;
        }
        parts
    }

    /// The same for work on the side, whose columns and passes are not those of the count.
    pub fn aside(&self) -> Self {
        self.translated(|&Progress { fraction, memory_bytes, .. }| Progress {
            fraction,
            memory_bytes,
            ..Progress::default()
        })
    }

    /// The same for work whose progress means something else to the caller.
    pub fn translated(
        &self,
        meaning: impl Fn(&Progress) -> Progress + Send + Sync + 'static,
    ) -> Self {
        let translate = |report: OnProgress| -> OnProgress {
            Arc::new(move |progress| report(&meaning(progress)))
        };
        Self { on_progress: self.on_progress.clone().map(translate), ..self.clone() }
    }

    /// Tells the user what cannot wait for the report at the end.
    pub fn notify(&self, text: impl AsRef<str>) {
        if let Some(notify) = &self.on_notice {
            notify(text.as_ref());
        }
    }

    pub fn report(&self, progress: &Progress) {
        if let Some(report) = &self.on_progress {
            // A forecast of the work may be used up before the work is.
            let unfinished = progress.column < progress.columns || progress.pass < progress.passes;
            let most = if unfinished { 1.0 - 1e-9 } else { 1.0 };
            report(&Progress { fraction: progress.fraction.min(most), ..*progress });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_the_work_share_its_progress_by_their_times() {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let on_progress: OnProgress = Arc::new(move |now| log.lock().unwrap().push(now.fraction));
        let whole = Context { on_progress: Some(on_progress), ..Context::default() };
        let parts = whole.divided(&[2.0, 6.0]);
        let nested = parts[1].divided(&[0.0, 0.0]);
        for (part, fraction) in
            [(&parts[0], 0.5), (&parts[0], 7.0), (&nested[1], 0.0), (&nested[1], 1.0)]
        {
            part.report(&Progress { fraction, ..Progress::default() });
        }
        assert_eq!(*seen.lock().unwrap(), [0.125, 0.25, 0.625, 1.0]);
    }

    #[test]
    fn a_timeout_is_a_fact_once_it_has_stopped_work() {
        let context = Context::default().with_timeout(Some(Duration::ZERO));
        assert!(!context.has_timed_out());
        assert!(matches!(context.clone().proceed(), Err(Error::Limit(_))));
        assert!(context.has_timed_out());
        assert!(!context.with_timeout(None).has_timed_out());
    }
}
