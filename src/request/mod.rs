//! What a user asks for, as it was said. The command line and Python both fill it in.
//!
//! A [`Request`] has one field for each option that says where and what to count. Its methods read
//! the files, look up the cells and labels, and refuse the options that clash or have no use. [`How`]
//! does the same for the way of counting, and [`Output`] for the format. What they give is a *task*,
//! which fails only as the function that does its work would.
//!
//! ```
//! use tourcount::request::Request;
//! use tourcount::{Options, count};
//!
//! let mut request = Request::default();
//! request.board = Some("5x5".into());
//! request.start = Some("-1,-1".into());
//! let task = request.count(&|note| eprintln!("{note}"))?;
//! assert_eq!(count(task.subject, &task.question, &Options::default())?.value, 304u32.into());
//! # Ok::<(), tourcount::Error>(())
//! ```

mod counting;
mod estimate;
mod family;
mod fields;
pub mod formats;
mod how;
mod output;
mod question;
mod rules;
mod sequences;
mod subject;
mod tours;
mod values;

pub use counting::{CountTask, TableTask, TermValue};
pub use estimate::{AnyTask, Titled};
pub use fields::Request;
pub use how::How;
pub use output::{Choices, Output, choose};
pub use sequences::{Claimed, EntryTask, RecurrenceTask, VerifyTask};
pub use values::{
    GraphSource, Length, MoveName, OnNote, PlaceName, Source, StripSource, WeightSource,
};
