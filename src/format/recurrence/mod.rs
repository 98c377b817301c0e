//! Recurrences and generating functions, for people and for algebra systems.
