//! Longest paths that never cross themselves.
