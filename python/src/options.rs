//! How it is counted.

use crate::call::Call;
use crate::failure::Outcome;
use crate::package::python;
use crate::value::Size;
use pyo3::prelude::*;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use tourcount::Options;
use tourcount::request::How;

/// How long a look at the machine's memory holds.
const FRESH: Duration = Duration::from_secs(1);

/// Most of the memory that is available. A notebook lives for days, so the library's one look at the
/// machine will not do, and a loop over small graphs cannot afford one for each call.
pub fn available_memory() -> u64 {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(then, _)| then.elapsed() > FRESH);
    last.get_or_insert_with(|| (Instant::now(), Options::available_memory())).1
}

pub fn usual() -> Options {
    Options::default().memory(available_memory())
}

impl Call<'_> {
    pub fn options(&mut self) -> Outcome<Options> {
        let mut how = How::default();
        how.method = self.get("method")?;
        how.modulus = self.get("mod")?;
        how.threads = self.get("threads")?.map(NonZeroUsize::get);
        how.memory = self.get("memory")?.map(|Size(bytes)| bytes);
        how.double_check = self.flag("double_check")?;
        how.checkpoint = self.get("checkpoint")?;
        how.checkpoint_every = self.get("checkpoint_every")?;
        how.spill = self.get("spill")?;
        how.disk = self.get("disk")?.map(|Size(bytes)| bytes);
        how.ranks = self.get("ranks")?;
        self.watch.saves = how.checkpoint.is_some();
        self.stats = match self.take("stats") {
            Some(stats) if stats.value.is_callable() => Some(stats.value),
            Some(stats) if stats.read()? => Some(python!(self.py, _progress.print_report).clone()),
            _ => None,
        };
        Ok(how.apply(usual())?)
    }
}
