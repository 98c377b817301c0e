//! Tables of counts, written.
