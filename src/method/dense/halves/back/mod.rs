//! Back from the middle, to learn where the tours go or to draw some.

mod heat;
mod sample;
mod setup;
#[cfg(test)]
mod tests;

pub(crate) use heat::prepare_heat;
pub(crate) use sample::prepare_sample;
