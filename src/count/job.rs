//! A task with its method chosen, ready to be estimated, refused or run.

use super::choice::choose;
use super::double_check::Opinion;
use super::engine::{Choice, Verdict};
use super::task::{Each, Task};
use crate::{Estimate, Method, Options, Report, Result};

pub(super) struct Job<'a> {
    task: Task<'a>,
    choice: Choice,
    second: Option<Opinion>,
}

impl<'a> Job<'a> {
    pub fn new(task: Task<'a>, options: &Options) -> Result<Self> {
        let choice = choose(&task, options, None)?;
        let second = match options.double_check && choice.verdict <= Verdict::MayFit {
            true => Opinion::on(&task, &choice, options)?,
            false => None,
        };
        Ok(Self { task, choice, second })
    }

    pub fn is_refused(&self) -> bool {
        self.choice.verdict > Verdict::MayFit
    }

    /// The same verdict on a task that includes this one.
    pub fn enlarged(self, task: Task<'_>) -> Job<'_> {
        let mut choice = self.choice;
        choice.estimate.seconds *= task.subject.size() as f64 / self.task.subject.size() as f64;
        Job { task, choice, second: None }
    }

    pub fn method(&self) -> Method {
        self.choice.estimate.method
    }

    fn choices(&self) -> impl Iterator<Item = &Choice> {
        std::iter::once(&self.choice).chain(self.second.iter().map(|second| &second.choice))
    }

    pub fn estimate(&self) -> Estimate {
        let total = Estimate::total(self.choices().map(|choice| choice.estimate.clone()));
        Estimate { method: self.method(), ..total }
    }

    /// Refuses it, before any work is done, if it is beyond a limit.
    pub fn admit(&self, options: &Options) -> Result<()> {
        self.choices().try_for_each(|choice| choice.admit(self.task.subject, options))
    }

    pub fn run(&self, options: &Options, each: Each) -> Result<Report> {
        if let Some(second) = &self.second {
            return second.confirm(&self.task, &self.choice, options, each);
        }
        let mut report = self.choice.run(&self.task, options, each)?;
        if options.double_check {
            report.notes.push("that is a proof, and no method can count this again".into());
        }
        Ok(report)
    }
}
