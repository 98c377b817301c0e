//! Terms of a sequence, read from what users bring.
