//! What the library counts: against the definitions, and against published values.

mod naive;
mod published;
mod twins;
