//! Transforms and the minlex form.
