//! The options that several commands share.

mod how;
mod long_run;
mod values;
mod what;
mod r#where;

pub(super) use how::How;
pub(super) use long_run::LONG_RUNS;
pub(super) use values::parse_cell;
pub(super) use what::What;
pub(super) use r#where::{Moves, Where};
