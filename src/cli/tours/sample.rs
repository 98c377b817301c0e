//! `sample`: uniformly random tours.

use super::args::{Show, Timeout, impossible};
use crate::cli::args::{How, What, Where};
use crate::cli::{Console, Status};
use crate::format::tour::{Format, Writer};
use crate::tour::{Ground, Request, Sampler};
use crate::{Error, Result};
use rand::{Rng, SeedableRng};

/// Draw tours at random, each with exactly the same chance
#[derive(clap::Args)]
#[command(mut_args = super::args::hide_all_but_tours)]
pub(in crate::cli) struct Args {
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
    how: How,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let subject = self.place.subject(console)?;
        let ground = Ground::new(&subject)?;
        let request = Request::new(&ground, &self.what.question(&subject)?)?;
        if self.how.needs_a_count() {
            let why = "--mod, --double-check, --stats, --checkpoint, --spill and --mpi are for counts, \
                and `sample` prints none; drop them";
            return Err(Error::Invalid(why.into()));
        }
        let (style, options) =
            (self.show.style(&ground, Format::Moves)?, self.how.options(console)?);
        if style.format.is_picture() {
            Writer::check_sheet(&ground, self.count)?;
        }
        if self.count == 0 {
            return Ok(Status::Done);
        }
        let seed = self.seed.unwrap_or_else(|| {
            let seed = rand_chacha::ChaCha8Rng::from_os_rng().random::<u32>().into();
            console.note(format_args!("--seed {seed} repeats this draw"));
            seed
        });
        let deadline = self.timeout.deadline(console);
        let mut sampler = match Sampler::new(&ground, &request, seed, &options, &deadline)? {
            Ok(sampler) => sampler,
            Err(reason) => return Ok(impossible(console, &ground, &request, &reason)),
        };
        let mut batch = sampler.batch(self.count)?;
        if batch.is_empty() {
            return Ok(impossible(console, &ground, &request, "a sweep counts none"));
        }
        let mut left = self.count;
        self.show.many(console, style, |writer| {
            loop {
                left -= batch.len();
                batch.into_iter().try_for_each(|tour| writer.write(tour))?;
                if left == 0 {
                    return Ok(Status::Done);
                }
                batch = sampler.batch(left)?;
            }
        })
    }
}
