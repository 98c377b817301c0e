//! `sample`: uniformly random tours.

use super::args::Show;
use crate::cli::args::{HowFlags, Statistics, Timeout, What, Where, request};
use crate::cli::{Console, Status};
use rand::{Rng, SeedableRng};
use tourcount::format::tour::Format;
use tourcount::{Error, Result};

/// Draw tours at random, each with exactly the same chance
#[derive(clap::Args)]
#[command(mut_args = super::args::hide_all_but_tours)]
#[command(mut_arg("by", super::args::by_help))]
pub(crate) struct Args {
    /// How many tours to draw; one may come up twice
    #[arg(long, value_name = "K", default_value_t = 1)]
    count: usize,
    /// The same seed and options give the same tours [default: a fresh one, which is noted]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    show: Show,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    statistics: Statistics,
    #[command(flatten)]
    how: HowFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let tours =
            request(&[&self.place, &self.what, &self.statistics]).tours(&console.listener())?;
        if self.how.needs_a_count() {
            let why = "--mod, --double-check, --stats, --checkpoint, --spill and --mpi are for counts, \
                and `sample` prints none; drop them";
            return Err(Error::Invalid(why.into()));
        }
        let format = self.show.choose_for(&tours, self.count, Format::Moves)?;
        let options = self.timeout.start(self.how.options(console)?);
        if self.count == 0 {
            return Ok(Status::Done);
        }
        let seed = self.seed.unwrap_or_else(|| {
            let seed = rand_chacha::ChaCha8Rng::from_os_rng().random::<u32>().into();
            console.note(format_args!("--seed {seed} repeats this draw"));
            seed
        });
        self.show.stream(console, format, tours.sample(self.count, seed, &options)?)
    }
}
