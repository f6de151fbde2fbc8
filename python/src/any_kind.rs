//! The calls for other sizes and for pencilmarks. Each method takes and gives what the function of its name does
//! for ordinary puzzles, in rows of the kind's own length.

use crate::arrays::{Column, GridsIn, GridsOut, Statuses, statuses_out};
use crate::calls::{Request, parsed};
use crate::gpu::Hardware;
use crate::interrupt::run;
use crate::lists::{Twins, dedupe_by, twins_out};
use crate::score::{Marks, bytes_of, marks_out};
use lanedoku::{AnyGrid, Batch, Error, Kind, Notation, Size, Standard, Stated, Status, Symbols};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// A kind of puzzle other than the ordinary one, with its symbols.
#[pyclass(frozen, module = "lanedoku._native")]
pub struct AnyKind(pub Notation);

fn refused(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Views an array as grids of a kind. A row of ones stands for a record that could not be read.
pub fn grids_in(kind: Kind, array: &GridsIn<'_>, name: &str) -> PyResult<Vec<AnyGrid>> {
    if !array.is_c_contiguous() || array.shape()[1] != kind.values() {
        return Err(refused(format!(
            "{name} must have {} values in a row, as {kind} grids do",
            kind.values()
        )));
    }
    let grid = |(at, row): (usize, &[u8])| match AnyGrid::from_values(kind, row) {
        Err(_) if row.iter().all(|&value| value == 1) => Ok(AnyGrid::unreadable(kind)),
        grid => grid.map_err(|cause| refused(format!("{name}: in grid {at}, {cause}"))),
    };
    array.as_slice()?.chunks(kind.values()).enumerate().map(grid).collect()
}

pub fn grids_out<'py>(py: Python<'py>, kind: Kind, grids: &[AnyGrid]) -> GridsOut<'py> {
    let mut values = Vec::with_capacity(grids.len() * kind.values());
    for (rows, grid) in (1..).zip(grids) {
        // A failure has a blank solution in place of its pencilmarks.
        grid.write_values(&mut values);
        values.resize(rows * kind.values(), 0);
    }
    Array2::from_shape_vec((grids.len(), kind.values()), values)
        .expect("the rows have one length")
        .into_pyarray(py)
}

impl AnyKind {
    fn puzzles(&self, array: &GridsIn<'_>) -> PyResult<Vec<AnyGrid>> {
        grids_in(self.0.kind(), array, "puzzles")
    }

    fn answers(&self, array: Option<&GridsIn<'_>>, name: &str) -> PyResult<Option<Vec<AnyGrid>>> {
        array.map(|array| grids_in(self.0.kind().of_solutions(), array, name)).transpose()
    }

    fn solutions_out<'py>(&self, py: Python<'py>, grids: &[AnyGrid]) -> GridsOut<'py> {
        grids_out(py, self.0.kind().of_solutions(), grids)
    }

    /// Even one puzzle over 8x8 may take long, so Ctrl-C must reach it.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        hardware: impl Into<Hardware>,
        puzzles: usize,
        work: impl FnOnce(Batch<AnyGrid>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let size = if self.0.kind().size().side() > 8 { u64::MAX } else { puzzles as u64 };
        run(py, hardware, size, |batch| work(batch.clone().any_kind()))
    }
}

#[pymethods]
impl AnyKind {
    /// A `size` of 9 means pencilmarks.
    #[new]
    fn new(size: &str, symbols: Option<&str>) -> PyResult<AnyKind> {
        let (size, symbols) = (parsed(size)?, symbols.map(parsed).transpose()?);
        let kind = if size == Size::NINE { Kind::Pencilmarks } else { Kind::Clues(size) };
        Ok(AnyKind(Notation::new(kind, symbols.unwrap_or_default())))
    }

    /// The kind of most of these texts, unless they are ordinary puzzles or nothing known, and any warnings.
    #[staticmethod]
    fn recognise(
        items: Vec<Bound<'_, PyAny>>,
        size: Option<&str>,
        symbols: Option<&str>,
    ) -> PyResult<(Option<AnyKind>, Vec<String>)> {
        let held: Vec<_> = items.iter().map(bytes_of).collect();
        let texts: Vec<_> =
            held.iter().map(|text| text.trim_ascii()).filter(|text| !text.is_empty()).collect();
        let stated = Stated {
            size: size.map(parsed).transpose()?,
            symbols: symbols.map(parsed::<Symbols>).transpose()?,
            ..Stated::default()
        };
        Ok(match lanedoku::recognise(&texts, stated) {
            Ok(Some(known)) => (Some(AnyKind(known.notation)), known.notes),
            Ok(None) => (None, Vec::new()),
            Err(doubt) => (None, vec![doubt.to_string()]),
        })
    }

    /// For `pickle`.
    fn __getnewargs__(&self) -> (String, &'static str) {
        (self.0.kind().size().to_string(), self.0.symbols().name())
    }

    /// That of the solutions.
    fn of_solutions(&self) -> AnyKind {
        AnyKind(self.0.of_solutions())
    }

    #[getter]
    fn name(&self) -> String {
        self.0.kind().to_string()
    }

    #[getter]
    fn side(&self) -> usize {
        self.0.kind().size().side()
    }

    #[getter]
    fn values(&self) -> usize {
        self.0.kind().values()
    }

    /// With `extract`, a text may hold its grid among other words.
    fn parse<'py>(
        &self,
        py: Python<'py>,
        items: Vec<Bound<'py, PyAny>>,
        extract: bool,
    ) -> PyResult<(GridsOut<'py>, Column<'py, bool>)> {
        let (mut grids, mut malformed) = (Vec::new(), Vec::new());
        for text in items.iter().map(bytes_of) {
            py.check_signals()?;
            let grid = if extract {
                lanedoku::find_answer(self.0, &text)
            } else {
                lanedoku::read_grid(self.0, &text)
            };
            malformed.push(grid.is_none());
            grids.push(grid.unwrap_or_else(|| AnyGrid::empty(self.0.kind())));
        }
        Ok((grids_out(py, self.0.kind(), &grids), malformed.into_pyarray(py)))
    }

    /// The grids are puzzles or their solutions.
    fn strings<'py>(&self, py: Python<'py>, grids: GridsIn<'py>) -> PyResult<Column<'py, Py<PyAny>>> {
        let kind =
            if grids.shape()[1] == self.values() { self.0.kind() } else { self.0.kind().of_solutions() };
        let string = |grid: &AnyGrid| {
            let mut text = Vec::new();
            self.0.write(grid, b'.', &mut text);
            PyString::new(py, &String::from_utf8_lossy(&text)).into_any().unbind()
        };
        Ok(PyArray1::from_vec(py, grids_in(kind, &grids, "grids")?.iter().map(string).collect()))
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        unique: bool,
        hardware: Hardware,
    ) -> PyResult<(GridsOut<'py>, Statuses<'py>)> {
        let puzzles = &self.puzzles(&puzzles)?;
        let solve =
            |batch: Batch<AnyGrid>| if unique { batch.solve_unique(puzzles) } else { batch.solve(puzzles) };
        let solved = self.run(py, hardware, puzzles.len(), solve)?;
        Ok((self.solutions_out(py, &solved.grids), statuses_out(py, solved.statuses)))
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        limit: u64,
        hardware: Hardware,
    ) -> PyResult<(Column<'py, u64>, Column<'py, bool>, Statuses<'py>)> {
        let puzzles = &self.puzzles(&puzzles)?;
        let found = self.run(py, hardware, usize::MAX, |batch| batch.count_up_to(puzzles, limit))?;
        let statuses = statuses_out(py, vec![Status::Ok; puzzles.len()]);
        Ok((found.counts.into_pyarray(py), found.capped.into_pyarray(py), statuses))
    }

    fn enumerate<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        limit: u64,
        threads: usize,
    ) -> PyResult<(GridsOut<'py>, Column<'py, u64>, Column<'py, bool>, Statuses<'py>)> {
        let puzzles = &self.puzzles(&puzzles)?;
        let listed = self.run(py, threads, usize::MAX, |batch| batch.enumerate(puzzles, limit))?;
        let (counts, capped) = (listed.counts.into_pyarray(py), listed.capped.into_pyarray(py));
        Ok((self.solutions_out(py, &listed.solutions), counts, capped, statuses_out(py, listed.statuses)))
    }

    fn check<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        answers: Option<GridsIn<'py>>,
        unique: bool,
        minimal: bool,
        hardware: Hardware,
    ) -> PyResult<(Statuses<'py>, [u64; 4])> {
        let (puzzles, answers) = (&self.puzzles(&puzzles)?, self.answers(answers.as_ref(), "answers")?);
        let standard = Standard::from_flags(unique, minimal);
        let checked = self
            .run(py, hardware, puzzles.len(), |batch| batch.check(puzzles, answers.as_deref(), standard))?;
        let score = checked.score;
        Ok((
            statuses_out(py, checked.statuses),
            [score.right_answers, score.answers, score.right_blanks, score.blanks],
        ))
    }

    fn marks<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        answers: GridsIn<'py>,
        threads: usize,
    ) -> PyResult<(Marks<'py>, Statuses<'py>)> {
        let (puzzles, answers) = (&self.puzzles(&puzzles)?, self.answers(Some(&answers), "answers")?);
        let check = |batch: Batch<AnyGrid>| batch.check(puzzles, answers.as_deref(), Standard::Solvable);
        Ok(marks_out(py, self.run(py, threads, puzzles.len(), check)?))
    }

    fn minimize<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        seed: u64,
        hardware: Hardware,
    ) -> PyResult<(GridsOut<'py>, Statuses<'py>)> {
        let puzzles = &self.puzzles(&puzzles)?;
        let minimal = self.run(py, hardware, puzzles.len(), |batch| batch.minimize(puzzles, seed))?;
        Ok((grids_out(py, self.0.kind(), &minimal.grids), statuses_out(py, minimal.statuses)))
    }

    fn canon<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        automorphisms: bool,
        threads: usize,
    ) -> PyResult<(GridsOut<'py>, Column<'py, u32>, Statuses<'py>)> {
        let puzzles = &self.puzzles(&puzzles)?;
        let forms = self.run(py, threads, puzzles.len(), |batch| batch.canon(puzzles, automorphisms))?;
        Ok((
            self.solutions_out(py, &forms.grids),
            forms.automorphisms.into_pyarray(py),
            statuses_out(py, forms.statuses),
        ))
    }

    fn dedupe<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        against: GridsIn<'py>,
        by: &str,
        threads: usize,
    ) -> PyResult<Twins<'py>> {
        let (puzzles, against, by) =
            (&self.puzzles(&puzzles)?, &grids_in(self.0.kind(), &against, "against")?, dedupe_by(by)?);
        Ok(twins_out(
            py,
            self.run(py, threads, puzzles.len() + against.len(), |batch| batch.dedupe(puzzles, against, by))?,
        ))
    }

    fn augment<'py>(
        &self,
        py: Python<'py>,
        puzzles: GridsIn<'py>,
        solutions: Option<GridsIn<'py>>,
        copies: usize,
        seed: u64,
        threads: usize,
    ) -> PyResult<(GridsOut<'py>, GridsOut<'py>, Column<'py, u64>, Statuses<'py>)> {
        let (puzzles, solutions) = (&self.puzzles(&puzzles)?, self.answers(solutions.as_ref(), "solutions")?);
        let all = self.run(py, threads, usize::MAX, |batch| {
            batch.augment_rows(puzzles, solutions.as_deref(), copies, seed)
        })?;
        let (puzzles, solutions) =
            (grids_out(py, self.0.kind(), &all.puzzles), self.solutions_out(py, &all.solutions));
        Ok((puzzles, solutions, all.sources.into_pyarray(py), statuses_out(py, all.statuses)))
    }

    fn generate<'py>(
        &self,
        py: Python<'py>,
        request: Request,
        start: u64,
        stop: u64,
        threads: usize,
    ) -> PyResult<(GridsOut<'py>, GridsOut<'py>)> {
        let (kind, recipe) = (self.0.kind(), request.recipe()?);
        let corpus = run(py, threads, u64::MAX, |batch| batch.generate_any(kind, &recipe, start..stop))?;
        Ok((grids_out(py, kind, &corpus.puzzles), self.solutions_out(py, &corpus.solutions)))
    }

    fn write(
        &self,
        py: Python<'_>,
        path: std::path::PathBuf,
        puzzles: GridsIn<'_>,
        solutions: Option<GridsIn<'_>>,
        format: Option<&str>,
        zero_for_blank: bool,
    ) -> PyResult<()> {
        let (puzzles, solutions) = (self.puzzles(&puzzles)?, self.answers(solutions.as_ref(), "solutions")?);
        let mut options = lanedoku::WriterOptions::default();
        options.format = format.map(crate::writer::output_format).transpose()?;
        (options.solutions, options.zero_for_blank, options.notation) =
            (solutions.is_some(), zero_for_blank, self.0);
        let write = || {
            let mut writer = lanedoku::Writer::create_with(path, &options)?;
            writer.write_any(&puzzles, solutions.as_deref())?;
            writer.finish()
        };
        py.detach(write).map_err(crate::writer::raised)
    }
}
