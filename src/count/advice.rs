//! What would make a count fit. Every figure that is advised has been tried in an estimate.

use super::options::Options;
use crate::base::units::rounded_up;
use crate::{Estimate, Result};

/// More bytes than any machine has. No advice names so many, and a disk of this size is boundless.
const BOUNDLESS: u64 = 1 << 60;
/// A figure that does not do is raised by this factor at least, and at most so many times.
const RAISE: f64 = 1.12;
const MOST_TRIES: usize = 8;

/// What a count would cost, and what it needs if it does not fit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The cost within the limits that were given.
    pub cost: Estimate,
    /// If that does not fit: the cost with the least memory that would do, and then that with a
    /// disk, if a disk saves memory. In each, `memory_bytes` and `disk_bytes` are what to give to
    /// [`Options::memory`] and [`Options::disk`].
    pub remedies: Vec<Estimate>,
}

/// A cost with no remedies.
impl From<Estimate> for Advice {
    fn from(cost: Estimate) -> Self {
        Self { cost, remedies: Vec::new() }
    }
}

/// Asks `estimate` what a count would cost with these options, and with more room if it needs more.
///
/// ```
/// use tourcount::{Board, Options, Question, advise, estimate};
///
/// let board = Board::new(7, 8)?;
/// let cost = |options: &Options| estimate(&board, &Question::closed(), options);
/// let advice = advise(&Options::default().memory(1_000_000), &cost)?;
/// assert!(!advice.cost.fits);
/// assert!(cost(&Options::default().memory(advice.remedies[0].memory_bytes))?.fits);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// Whatever `estimate` returns.
pub fn advise(
    options: &Options,
    estimate: &dyn Fn(&Options) -> Result<Estimate>,
) -> Result<Advice> {
    let cost = estimate(options)?;
    let mut remedies = Vec::new();
    let budget = options.memory_budget();
    if cost.fits || cost.memory_bytes <= budget {
        return Ok(cost.into());
    }
    let least_memory = |options: &Options, first: u64| {
        least(first, &|bytes| estimate(&options.clone().memory(bytes)), |it| it.memory_bytes)
    };
    let mut memory_without_disk = BOUNDLESS;
    if let Some((memory_bytes, cost)) = least_memory(options, rounded_up(cost.memory_bytes))? {
        memory_without_disk = memory_bytes;
        // It was tried with all the disk that there is.
        let disk = options.supposed().context.disk_budget();
        let disk_bytes = if cost.disk_bytes > 0 { rounded_up(disk) } else { 0 };
        remedies.push(Estimate { memory_bytes, disk_bytes, ..cost });
    }
    if let Some((memory_bytes, cost)) = least_memory(&options.clone().disk(BOUNDLESS), budget)?
        && memory_bytes < memory_without_disk
        && cost.disk_bytes > 0
    {
        let with_disk = |bytes| estimate(&options.clone().memory(memory_bytes).disk(bytes));
        if let Some((disk_bytes, cost)) = least(raised(cost.disk_bytes), &with_disk, |_| 0)? {
            remedies.push(Estimate { memory_bytes, disk_bytes, ..cost });
        }
    }
    Ok(Advice { cost, remedies })
}

fn raised(bytes: u64) -> u64 {
    rounded_up((RAISE * bytes as f64) as u64)
}

/// The first figure of `bytes` or more with which a count fits, and its cost then. One that does not
/// fit tells its `need`, which may grow with what it is given.
fn least(
    mut bytes: u64,
    estimate: &dyn Fn(u64) -> Result<Estimate>,
    need: fn(&Estimate) -> u64,
) -> Result<Option<(u64, Estimate)>> {
    for _ in 0..MOST_TRIES {
        if bytes >= BOUNDLESS {
            break;
        }
        let cost = estimate(bytes)?;
        if cost.fits {
            return Ok(Some((bytes, cost)));
        }
        bytes = if need(&cost) > bytes { rounded_up(need(&cost)) } else { raised(bytes) };
    }
    Ok(None)
}
