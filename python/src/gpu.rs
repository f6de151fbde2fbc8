//! The handle of a GPU, and what a call runs on.

use crate::arrays::refused;
use crate::options::one_of;
use lanedoku::{Batch, SimdLevel};
use pyo3::prelude::*;

#[pyclass(frozen, module = "lanedoku._native")]
pub struct Gpu(lanedoku::Gpu);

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

/// The number of threads or 0 for all cores, perhaps a GPU, and perhaps a SIMD level.
#[derive(FromPyObject)]
pub struct Hardware(usize, Option<Py<Gpu>>, Option<String>);

impl Hardware {
    /// Work that is `small` gets neither threads nor the GPU.
    pub fn batch(&self, is_small: bool) -> PyResult<Batch> {
        let mut batch = Batch::new().threads(if is_small { 1 } else { self.0 });
        if let Some(gpu) = self.1.as_ref().filter(|_| !is_small) {
            batch = batch.gpu(gpu.get().0.clone());
        }
        Ok(match self.2.as_deref() {
            None | Some("auto") => batch,
            Some(name) => batch.simd(one_of("simd", &SimdLevel::ALL, SimdLevel::name, name)?),
        })
    }
}
