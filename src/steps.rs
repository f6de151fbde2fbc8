//! The parts of an explanation, as [`Batch::explain`](crate::Batch::explain) gives it.
//!
//! A *candidate* is a digit that a cell may still take. A *constraint* is a cell, or a digit in a row, column
//! or box: exactly one of its candidates, its *options*, is true. Candidates that share a constraint are *rivals*.

pub use lanedoku_core::steps::{
    Candidate, Cause, Cell, Constraint, Demand, Digit, Explanation, Link, Placement, Premise, Scope,
    SolvingOrder, Step, Technique, TechniqueError, Unit,
};
