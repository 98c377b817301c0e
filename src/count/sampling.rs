//! The sweep that draws sets at random. It is chosen once, and prepared again for each batch.

use super::choose::{Among, Task, choose};
use super::lower::Lowered;
use super::part::{Part, Purpose};
use super::price::Price;
use crate::base::Context;
use crate::method::{Draw, Goal, Mode, Role};
use crate::{Error, Options, Question, Result, Subject};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(crate) struct Sampling {
    pub lowered: Lowered,
    price: Price,
    role: Role,
}

impl Sampling {
    /// A seed gives the same sets on any number of threads only if the same sweep draws them, so
    /// the choice supposes one thread.
    pub fn new(subject: &Subject, question: &Question, options: &Options) -> Result<Self> {
        let context = options.context.clone().with_threads(1);
        let lowered = super::lower::problem(subject, question)?;
        let part = Part::single(subject, question, Purpose::Answer).posed_as(lowered);
        let goal = &Draw { samples: 1, random: ChaCha8Rng::seed_from_u64(0) };
        let among = Among::asked(options.method);
        let price = choose(Task { part: &part, goal }, among, &Mode::default(), &context)?.price;
        Ok(Self { lowered: part.into_lowered().expect("it was posed"), price, role: among.role() })
    }

    /// A rough time for one call of [`draw`](Self::draw).
    pub fn seconds(&self) -> f64 {
        if self.price.runs_within(f64::INFINITY) {
            self.price.estimate.seconds
        } else {
            f64::INFINITY
        }
    }

    /// Independent, uniformly random sets, each as its places among the problem's edges. There are
    /// none if it counts none.
    pub fn draw(
        &self,
        subject: &Subject,
        samples: usize,
        random: &mut ChaCha8Rng,
        context: &Context,
    ) -> Result<Vec<Vec<usize>>> {
        let draw = Draw { samples, random: random.clone() };
        let method = self.price.estimate.method.abilities();
        let setup = draw.prepare(method, &self.lowered.problem, Mode::default(), context)?;
        // The tours take memory too, so the price is that of all of them.
        let price = Price::new(setup.estimate(), self.role, setup.is_doubtful(), context);
        price.admit(subject, context)?;
        let (sample, _) = setup.answer(context).map_err(Error::without_fallback)?;
        *random = sample.random;
        Ok(sample.sets)
    }
}
