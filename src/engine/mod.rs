//! Grids in, verdicts out. The engines know no files and no threads.

pub(crate) mod dfs;
