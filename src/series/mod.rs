//! Sequences that obey a linear recurrence: finding it, jumping along it, and how they grow.
//!
//! The terms may come from any method. Polynomials are lists of coefficients in ascending powers.

mod fit;
mod growth;
mod interpolation;
mod jump;
mod law;
mod lift;
mod pole;
mod rational;
mod residues;
mod ring;
mod subsequence;
#[cfg(test)]
mod tests;
mod transform;

pub(crate) use fit::{Fit, Fitted};
pub(crate) use growth::Growth;
pub(crate) use interpolation::interpolate;
pub(crate) use law::{Law, LawSample, Measured, leading_digits};
pub(crate) use lift::Lift;
pub(crate) use rational::Rational;
pub(crate) use residues::ResidueRing;
pub(crate) use ring::{Integers, Ring};
