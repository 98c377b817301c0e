//! Running a stage: its jobs are batched, routed, gathered into scratch and added up.

pub(super) mod batch;
mod completions;
mod couples;
pub(super) mod cpu;
mod dispatch;
mod far_half;
mod gather;
pub(super) mod meetings;
mod placement;
mod play;
pub(super) mod program;
pub(super) mod queue;
mod recording;
mod replay;
pub(super) mod route;
mod run;
pub(super) mod scratch;
pub(super) mod stepwise;
pub(super) mod sweep;
mod track;
