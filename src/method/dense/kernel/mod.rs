//! Adding up tiles, a vector at a time. There is no graph here any more.

pub(super) mod lanes;
#[allow(unsafe_code)]
pub(super) mod loops;
#[allow(unsafe_code)]
pub(super) mod narrow;
pub(super) mod packing;
pub(super) mod pairing;
pub(super) mod products;
pub(super) mod tiles;
pub(super) mod transpose;
