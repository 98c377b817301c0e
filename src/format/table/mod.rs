//! Tables of counts, as text.

pub(crate) mod bfile;
