//! What the library counts: against the definitions, and against published values.

mod distributions;
mod ends;
mod extremes;
mod given;
mod heat;
mod lengths;
mod limits;
mod methods;
mod naive;
mod published;
mod shares;
mod strips;
mod twins;
mod unmerged;
