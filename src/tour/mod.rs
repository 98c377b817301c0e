//! Single tours: finding, listing, drawing at random and judging them.
//!
//! | to | call |
//! |---|---|
//! | find, list or sample the tours that a [`Question`](crate::Question) counts | [`Tours`] |
//! | judge a tour of your own | [`Tour::new`], then [`Tour::inspect`] |
//! | learn about a board's graph | [`MoveGraph::info`] |
//! | find a longest path that never crosses itself | [`uncrossed::longest`] |
//! | play Hamilton's game | [`icosian`] |
//! | read, write or draw tours | [`format::tour`](crate::format::tour) |
//!
//! That there is no tour is an answer, not an [`Error`](crate::Error). So these functions return
//! one result inside another: the outer says whether the question was settled, and the inner how.
//!
//! A [`Tour`] can only be made by the validator. So no search or construction has to be trusted:
//! its result is checked move by move on its way out.

mod checked;
mod criterion;
mod find;
pub mod icosian;
mod info;
mod inspect;
mod list;
mod numbered;
mod obstacle;
mod paths;
mod posed;
mod question;
mod sample;
pub(crate) mod search;
mod stream;
mod sweep;
mod symmetry;
pub mod uncrossed;
mod validate;

pub use checked::{StoredTour, Tour};
pub use find::Strategy;
pub use info::{Existence, Info, Lacing, MoveGraph, Profile};
pub use inspect::Inspection;
pub(crate) use numbered::{Numbered, Site, admit};
pub use question::{NoTour, Tours};
pub use stream::Stream;
pub use validate::Fault;
pub(crate) use validate::locate;
