//! The handle of a GPU.

use crate::refused;
use pyo3::prelude::*;

#[pyclass(frozen, module = "lanedoku._native")]
pub struct Gpu(pub lanedoku::Gpu);

#[pymethods]
impl Gpu {
    #[new]
    fn new(py: Python<'_>, name: Option<String>) -> PyResult<Gpu> {
        let gpu = py.detach(|| name.as_deref().map_or_else(lanedoku::Gpu::best, lanedoku::Gpu::named));
        gpu.map(Gpu).map_err(refused)
    }

    /// The name of each device, the best first, and whether it is a software driver.
    #[staticmethod]
    fn devices(py: Python<'_>) -> Vec<(String, bool)> {
        py.detach(lanedoku::Gpu::devices)
    }

    /// The name, the jobs answered and handed back, and the failure.
    fn report(&self) -> (Option<String>, u64, u64, Option<String>) {
        let report = self.0.report();
        (report.name, report.answered, report.handed_back, report.failure)
    }

    fn __str__(&self) -> String {
        self.0.report().to_string()
    }
}
