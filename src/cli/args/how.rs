//! How it is counted.

use super::values::{modulus, one_of, seconds, size};
use crate::cli::{Console, cluster};
use std::path::PathBuf;
use std::time::Duration;
use tourcount::format::units::{bytes, duration};
use tourcount::{Method, Modulus, Options, Report, Result, request};

const HEADING: &str = "How it is counted";
pub(crate) const LONG_RUNS: &str = "Long runs";

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct HowFlags {
    /// A named method really runs, or is refused
    #[arg(long, value_name = "M", default_value = "auto", help_heading = HEADING)]
    #[arg(value_parser = one_of(Method::ALL))]
    method: Method,
    /// Count modulo M, from 2 to 2^64
    #[arg(long = "mod", value_name = "M", value_parser = modulus, help_heading = HEADING)]
    modulus: Option<Modulus>,
    #[command(flatten)]
    limits: Limits,
    /// Count again by another method, or else in another order, and compare
    #[arg(long, help_heading = HEADING)]
    double_check: bool,
    /// Print the method, states, additions, peak memory and time on standard error
    #[arg(long, help_heading = HEADING)]
    stats: bool,
    /// Save progress in this folder; the same command again resumes
    #[arg(long, value_name = "DIR", help_heading = LONG_RUNS)]
    checkpoint: Option<PathBuf>,
    /// How often to save, as far as the method can; 0 saves at every chance [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = LONG_RUNS)]
    checkpoint_every: Option<Duration>,
    /// Keep what does not fit in memory in this folder, and the ledger of a long count by halves
    #[arg(long, value_name = "DIR", conflicts_with = "mpi", help_heading = LONG_RUNS)]
    spill: Option<PathBuf>,
    /// Share the count among the ranks of mpirun; --memory and --threads are then for each rank
    #[arg(long, help_heading = LONG_RUNS)]
    mpi: bool,
    /// The command `estimate` sets it.
    #[arg(skip)]
    pub ranks: Option<usize>,
}

impl HowFlags {
    /// Whether it has an option that means something only for a count.
    pub fn needs_a_count(&self) -> bool {
        let is_long_run = self.checkpoint.is_some() || self.spill.is_some() || self.mpi;
        self.modulus.is_some() || self.double_check || self.stats || is_long_run
    }

    /// The options, wired to the console's progress display and interrupt key.
    pub fn options(&self, console: &Console) -> Result<Options> {
        let usual = if self.mpi { cluster::join(console)? } else { Options::default() };
        if self.checkpoint.is_some() {
            console.wait_for_saving();
        }
        let mut how = request::How::default();
        how.method = Some(self.method);
        how.modulus = self.modulus;
        how.double_check = self.double_check;
        how.checkpoint = self.checkpoint.clone();
        how.checkpoint_every = self.checkpoint_every;
        how.spill = self.spill.clone();
        how.ranks = self.ranks;
        self.limits.apply(how, usual, console)
    }

    /// Tells the user a report's notes, warnings and checks, and with `--stats` its figures.
    pub fn tell(&self, report: &Report, console: &Console) {
        console.notes(&report.notes);
        console.warnings(&report.warnings);
        if self.double_check || self.stats {
            console.notes(&report.checks);
        }
        if self.stats {
            let Report { passes, slices, states, additions, .. } = report;
            let slices = if *slices > 0 { format!(", slices: {slices}") } else { String::new() };
            let method = report.method.as_used();
            let memory = bytes(report.memory_bytes);
            let time = duration(report.seconds);
            console.say(format_args!(
                "method: {method}, passes: {passes}{slices}, states: {states}, additions: {additions}, \
                 peak memory: {memory}, time: {time}"
            ));
        }
    }
}

// `--threads` and `--memory`.
#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct Limits {
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub threads: Option<usize>,
    /// The most memory to use, such as 8G [default: most of what is available]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = HEADING)]
    pub memory: Option<u64>,
}

impl Limits {
    /// The options of a command that takes only these.
    pub fn options(&self, console: &Console) -> Result<Options> {
        self.apply(request::How::default(), Options::default(), console)
    }

    fn apply(&self, mut how: request::How, usual: Options, console: &Console) -> Result<Options> {
        if self.memory.is_some_and(|allowed| allowed > usual.memory_budget()) {
            let safe = bytes(usual.memory_budget());
            console.note(format_args!("--memory is above the {safe} that can safely be had"));
        }
        how.threads = self.threads;
        how.memory = self.memory;
        how.apply(console.watch(usual))
    }
}

// `--timeout`.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Timeout {
    /// Give up the search after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
}

impl Timeout {
    /// Starts the clock.
    pub fn start(&self, options: Options) -> Options {
        match self.timeout {
            Some(limit) => options.timeout(limit),
            None => options,
        }
    }
}
