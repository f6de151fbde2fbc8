//! The arguments of a call, by name.
//!
//! `_options.py` has already turned each value into its one plain form. An argument that is absent is `None`.

use crate::kind::Kind;
use crate::refused;
use lanedoku::Notation;
use lanedoku_core::any_grid::Stated;
use lanedoku_core::steps::StepRules;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::fmt::Display;
use std::str::FromStr;

#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        let value = self.0.get_item(name)?.unwrap_or_else(|| self.py().None().into_bound(self.py()));
        let named = |cause: PyErr| PyTypeError::new_err(format!("{name}: {}", cause.value(self.py())));
        value.extract::<T>().map_err(|error| named(error.into()))
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        self.0.get_item(name)?.map_or(Ok(false), |value| value.is_truthy())
    }

    /// What the option's word stands for, if it is given.
    pub fn word<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        let word: Option<String> =
            self.get(name).map_err(|_| PyTypeError::new_err(format!("{name} must be a string")))?;
        word.map(|word| parsed(name, &word)).transpose()
    }

    pub fn words<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Vec<T>> {
        self.get::<Option<Vec<String>>>(name)?.iter().flatten().map(|word| parsed(name, word)).collect()
    }

    /// The one of `all` that the option names, if it is given.
    pub fn choice<T: Copy>(&self, name: &str, all: &[T], word: fn(T) -> &'static str) -> PyResult<Option<T>> {
        let Some(given) = self.word::<String>(name)? else { return Ok(None) };
        let words: Vec<_> = all.iter().copied().map(word).collect();
        let chosen = words.iter().position(|&word| word == given).map(|at| Some(all[at]));
        chosen.ok_or_else(|| refused(format!("{name} must be one of {}, not {given:?}", words.join(", "))))
    }

    /// The argument `kind`.
    pub fn notation(&self) -> PyResult<Notation> {
        Ok(self.get::<Py<Kind>>("kind")?.get().0)
    }

    /// The options `size` and `symbols`.
    pub fn stated(&self) -> PyResult<Stated> {
        Ok(Stated { size: self.word("size")?, symbols: self.word("symbols")?, ..Stated::default() })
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
