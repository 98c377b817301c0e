//! Linear recurrences of the counts on a strip.
