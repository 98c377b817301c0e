//! The OEIS entries that we can compute.
