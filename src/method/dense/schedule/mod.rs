//! Which steps are taken, in which order, and on which patterns. There are no counts here yet.

pub(super) mod bits;
pub(super) mod class;
pub(super) mod cursor;
pub(super) mod listing;
pub(super) mod order;
pub(super) mod plan;
pub(super) mod potential;
pub(super) mod prune;
pub(super) mod shape;
pub(super) mod shortcut;
pub(super) mod stages;
pub(super) mod steady;
pub(super) mod strip;
