//! What every layer stands on: errors, units, and the context in which work runs.

mod bits;
mod budget;
mod context;
mod error;
mod excerpt;
mod extreme;
mod lists;
mod lock;
mod machine;
mod rewind;
mod setting;
mod team;
pub mod units;

pub(crate) use bits::members;
pub(crate) use budget::{Account, Budget, Halt};
pub use context::{Cancel, Progress};
pub(crate) use context::{Checkpoint, Context};
pub use error::{Error, Result};
pub use excerpt::excerpt;
pub use extreme::{Bounds, Extreme};
pub(crate) use lists::Lists;
pub(crate) use lock::Lock;
pub(crate) use machine::{free_space, refuse_folder_in_memory, reserve, safe_budget};
pub(crate) use rewind::Rewind;
pub use setting::Setting;
pub(crate) use team::Team;
