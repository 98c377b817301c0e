//! One call from Python. Its keywords are read one by one, and no work starts while one is unread,
//! so none is ever ignored.

use crate::failure::{Outcome, in_keywords, invalid};
use crate::job::{Job, Watch};
use crate::package::{Object, python, remark, result, tell, warn};
use crate::value::{Argument, Value};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;
use std::cell::RefCell;
use std::convert::Infallible;
use std::time::Duration;
use tourcount::format::Note;
use tourcount::request::OnNote;
use tourcount::{Error, Options, Report, Result};

/// Work on a subject of at most this many vertices seldom repays a thread of its own.
const FEW_VERTICES: u128 = 20;
/// How long such work may keep the caller from noticing Ctrl-C.
const BRIEF: Duration = Duration::from_millis(300);

pub struct Call<'py> {
    pub py: Python<'py>,
    function: String,
    /// Those that the function took as `**keywords`, so that Python has not checked their names.
    keywords: Bound<'py, PyDict>,
    unread: Vec<(PyBackedStr, Object<'py>)>,
    pub watch: Watch,
    /// Whether an argument is a file or a long text, which may be slow to read.
    pub reads_much: bool,
    /// What is to be called with the report.
    pub stats: Option<Object<'py>>,
}

impl<'py> Call<'py> {
    pub fn new(
        function: &str,
        keywords: Bound<'py, PyDict>,
        more: Option<&Bound<'py, PyDict>>,
    ) -> Outcome<Self> {
        let mut unread = Vec::new();
        for (name, value) in keywords.iter().chain(more.into_iter().flatten()) {
            if !value.is_none() {
                unread.push((name.extract()?, value));
            }
        }
        let mut call = Self {
            py: keywords.py(),
            function: function.into(),
            keywords,
            unread,
            watch: Watch::default(),
            reads_much: false,
            stats: None,
        };
        call.watch.quiet = call.flag("quiet")?;
        call.watch.timeout = call.get("timeout")?;
        Ok(call)
    }

    /// The keyword's argument, unless it is missing or `None`.
    pub fn take(&mut self, name: &'static str) -> Option<Argument<'py>> {
        let place = self.unread.iter().position(|(unread, _)| &**unread == name)?;
        Some(Argument { name, value: self.unread.swap_remove(place).1 })
    }

    /// The argument of a parameter that has no default.
    pub fn need(&mut self, name: &'static str) -> Argument<'py> {
        let none = self.py.None().into_bound(self.py);
        self.take(name).unwrap_or(Argument { name, value: none })
    }

    pub fn get<T: Value>(&mut self, name: &'static str) -> Outcome<Option<T>> {
        self.take(name).map(|argument| argument.read()).transpose()
    }

    pub fn flag(&mut self, name: &'static str) -> Outcome<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    /// Refuses the keywords that the function does not have, and those that nothing has read.
    pub fn finish(&mut self) -> Outcome<()> {
        let keywords = std::mem::replace(&mut self.keywords, PyDict::new(self.py));
        if !keywords.is_empty() {
            python!(self.py, _keywords.check_names).call1((&self.function, keywords))?;
        }
        let Some((name, _)) = self.unread.first() else { return Ok(()) };
        let function = &self.function;
        Err(invalid(format!("`{name}` does not go with the other arguments of {function}()")))
    }

    /// Does work that hands over items as it goes, and gives them to `each`.
    pub fn gather<I: Send + 'static, T: Send + 'static>(
        &mut self,
        options: Options,
        work: impl FnOnce(&Options, &dyn Fn(I) -> Result<()>) -> Result<T> + Send + 'static,
        each: impl FnMut(I) -> Outcome<()>,
    ) -> Outcome<T> {
        Job::start(options, self.watch, work)?.finish(self.py, each)
    }

    /// Does work that has only a result.
    pub fn run<T: Send + 'static>(
        &mut self,
        options: Options,
        work: impl FnOnce(&Options) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        self.finish()?;
        self.gather(options, |options, _| work(options), |never: Infallible| match never {})
    }

    /// As [`run`](Self::run), but with few `vertices` it first tries briefly on the caller's thread.
    pub fn run_on<T: Send + 'static>(
        &mut self,
        vertices: u128,
        options: Options,
        work: impl Fn(&Options) -> Result<T> + Send + Sync + 'static,
    ) -> Outcome<T> {
        if vertices <= FEW_VERTICES && !self.watch.saves {
            self.finish()?;
            let patience = self.watch.timeout.map_or(BRIEF, |timeout| timeout.min(BRIEF));
            let briefly = options.clone().timeout(patience);
            match self.py.detach(|| work(&briefly)) {
                Err(Error::Limit(_)) => self.py.check_signals()?,
                outcome => return Ok(outcome?),
            }
        }
        self.run(options, work)
    }

    /// Lets the library resolve a request, once every keyword is read.
    pub fn resolve<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(OnNote) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        self.finish()?;
        let (resolved, notes) = self.read_files(work)?;
        tell(self.py, &notes).map(|()| resolved)
    }

    /// Does work that may read files, and gives the notes on them.
    pub fn read_files<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(OnNote) -> Result<T> + Send + 'static,
    ) -> Outcome<(T, Vec<Note>)> {
        let noted = || {
            let notes = RefCell::new(Vec::new());
            let value = work(&|note| notes.borrow_mut().push(note.clone()))?;
            Ok((value, notes.into_inner()))
        };
        if !self.reads_much {
            return Ok(noted()?);
        }
        self.gather(Options::default(), |_, _| noted(), |never: Infallible| match never {})
    }

    /// Logs a report's notes, gives its warnings, and hands it to `stats`.
    pub fn tell(&self, report: &Report) -> Outcome<()> {
        remark(self.py, &report.notes)?;
        for warning in &report.warnings {
            warn(self.py, warning)?;
        }
        let Some(stats) = &self.stats else { return Ok(()) };
        let report = result!(
            self.py,
            Report {
                method: report.method.as_used(),
                passes: report.passes,
                slices: report.slices,
                states: report.states,
                additions: report.additions,
                memory_bytes: report.memory_bytes,
                seconds: report.seconds,
                checks: &report.checks,
                warnings: Vec::from_iter(report.warnings.iter().map(in_keywords)),
                notes: Vec::from_iter(report.notes.iter().map(in_keywords)),
            }
        );
        stats.call1((report,))?;
        Ok(())
    }
}
