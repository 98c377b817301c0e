//! Checks of published terms.
