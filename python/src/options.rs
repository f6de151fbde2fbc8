//! The keyword options of a call.
//!
//! `_options.py` has already turned each value into its one plain form. An option that is absent is `None`.

use crate::arrays::refused;
use lanedoku_core::steps::StepRules;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::fmt::Display;
use std::str::FromStr;

#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        let py = self.0.py();
        let value = self.0.get_item(name)?.unwrap_or_else(|| py.None().into_bound(py));
        value.extract::<T>().map_err(|error| {
            let cause: PyErr = error.into();
            PyTypeError::new_err(format!("{name}: {}", cause.value(py)))
        })
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        self.0.get_item(name)?.map_or(Ok(false), |value| value.is_truthy())
    }

    /// What the option's word stands for, if it is given.
    pub fn word<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get::<Option<String>>(name)?.map(|word| parsed(name, &word)).transpose()
    }

    pub fn words<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Vec<T>> {
        self.get::<Option<Vec<String>>>(name)?.iter().flatten().map(|word| parsed(name, word)).collect()
    }

    /// The one of `choices` that the option names, if it is given.
    pub fn choice<T: Copy>(
        &self,
        name: &str,
        choices: &[T],
        word: fn(T) -> &'static str,
    ) -> PyResult<Option<T>> {
        self.get::<Option<String>>(name)?.map(|given| one_of(name, choices, word, &given)).transpose()
    }

    /// The options `max_work` and `uniqueness`.
    pub fn rules(&self) -> PyResult<StepRules> {
        let max_work = self.get::<Option<u64>>("max_work")?.unwrap_or(StepRules::default().max_work);
        Ok(StepRules { max_work, uniqueness: self.flag("uniqueness")? })
    }
}

/// `option` is what an error blames.
pub fn parsed<T: FromStr<Err: Display>>(option: &str, word: &str) -> PyResult<T> {
    word.parse().map_err(|cause| refused(format!("{option}: {cause}")))
}

/// The one of `choices` that has this name.
pub fn one_of<T: Copy>(option: &str, choices: &[T], name: fn(T) -> &'static str, given: &str) -> PyResult<T> {
    choices.iter().copied().find(|&choice| name(choice) == given).ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(name).collect();
        refused(format!("{option} must be one of {}, not {given:?}", names.join(", ")))
    })
}
