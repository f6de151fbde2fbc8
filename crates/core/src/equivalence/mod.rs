//! Transforms and the minlex form.
//!
//! An *arrangement* moves the cells and keeps the rules: it may transpose, and it orders the bands, the
//! stacks and the lines inside each. There are 2 * 6^8 = 3,359,232. A *transform* is an arrangement and a
//! relabelling of the digits. Grids that a transform turns into each other are *equivalent*.

mod fingerprint;
pub mod invariant;
mod minlex;
#[cfg(test)]
mod tests;
mod transform;

pub(crate) use fingerprint::fingerprint;
pub use minlex::Minlex;
pub use transform::Transform;

/// The six orders of three things. Transforms and uniform grids are drawn from this list, so its order is frozen.
pub(crate) const ORDERS_OF_THREE: [[u8; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
