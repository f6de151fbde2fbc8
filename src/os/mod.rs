//! What the command line needs that differs between operating systems.

pub(crate) mod cpu;
pub(crate) mod process;
pub(crate) mod signals;
