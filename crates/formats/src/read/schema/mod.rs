//! What is decided once for a whole input, from a sample of its rows: the kind of its puzzles and their symbols
//! ([`kind`]), what each column holds ([`survey`]), and which hold the puzzles and the solutions ([`columns`]).

pub(super) mod columns;
pub(super) mod kind;
pub(super) mod names;
pub(super) mod spread;
pub(super) mod survey;

use super::field::Value;
use super::numbers::Coding;
use super::source::Source;
use super::{ReadError, ReadOptions, cells};
use crate::record::{GridColumns, Layout, Schema};
use columns::Choice;
use lanedoku_core::any_grid::{Notation, Recognised};
use std::ops::Range;
use survey::Survey;

/// The first values of one column.
#[derive(Clone, Default)]
pub(super) struct Sampled<'a> {
    pub name: String,
    pub values: Vec<Value<'a>>,
}

/// How the rows of an input become records.
pub(super) struct Plan {
    pub notation: Notation,
    pub choice: Choice,
    pub surveys: Vec<Survey>,
    /// The columns of each grid that has a column for each cell.
    pub spreads: Vec<Range<usize>>,
}

impl Plan {
    /// For a container whose columns are known. `are_whole` says that no damage can shorten a value.
    pub fn new(
        source: &Source,
        columns: &[Sampled],
        are_whole: bool,
        options: &ReadOptions,
    ) -> Result<Plan, ReadError> {
        let unclear = |cause| source.needs_option(cause);
        let Recognised { notation, notes } =
            kind::of_columns(columns, are_whole, options).map_err(unclear)?;
        let coding = Coding { blank: options.tokens.into(), forgiving: false };
        let surveys: Vec<_> = columns.iter().map(|column| column.survey(notation, coding, options)).collect();
        let rows = columns.iter().map(|column| column.values.len()).max().unwrap_or(0);
        let mut choice = match columns::choose(&surveys, options) {
            Err(cause) if rows > 0 => return Err(unclear(cause)),
            choice => choice.unwrap_or_default(),
        };
        choice.notes.splice(..0, notes);
        let is_read = |&at: &usize| {
            choice.puzzle.is_none_or(|puzzle| at == puzzle)
                || (options.wanted.solutions && Some(at) == choice.solution)
        };
        for at in (0..columns.len()).filter(is_read) {
            let lists = columns[at].values.iter().filter_map(|value| match value {
                Value::Numbers(numbers) => Some(&numbers[..]),
                Value::Text(_) => None,
            });
            if let Some(cause) = coding.token_mistake(&lists.collect::<Vec<_>>()) {
                return Err(source.needs_option(cause));
            } else if let Some(cause) = surveys[at].refusal(rows)
                && !options.answers
                && Some(at) != choice.solution
            {
                return Err(source.unsupported(cause));
            }
        }
        Ok(Plan { notation, choice, surveys, spreads: Vec::new() })
    }

    /// Leaves a column out.
    pub fn remove(&mut self, column: usize) {
        self.surveys.remove(column);
        for chosen in [&mut self.choice.puzzle, &mut self.choice.solution] {
            *chosen = chosen.filter(|&at| at != column).map(|at| at - usize::from(at > column));
        }
    }

    /// The schema of an input whose fields are the first `width` columns.
    pub fn schema(&self, layout: Layout, width: usize, options: &ReadOptions) -> Schema {
        let span = |at: Option<usize>| {
            at.filter(|&at| at < width).map_or(0..0, |at| spread::columns(&self.spreads, at))
        };
        let (puzzle, solution) = (span(self.choice.puzzle.or(Some(0))), span(self.choice.solution));
        Schema {
            layout,
            notation: self.notation,
            columns: self.surveys[..width].iter().map(|column| column.name.clone()).collect(),
            grids: GridColumns { puzzle, solution, are_among_text: options.extract },
            has_solution: self.choice.solution.is_some(),
            has_own_status: self
                .surveys
                .iter()
                .any(|column| column.name == "status" && column.not_statuses > 0),
            ..Schema::default()
        }
    }
}

/// A column's name and its first values. Each is a text, and whether that is JSON for a value other than a string.
type Head = (String, Vec<(Vec<u8>, bool)>);

/// The choice among the columns of a table in memory.
///
/// # Errors
/// If an option is needed, or does not fit.
pub fn choose_columns(table: Vec<Head>, options: &ReadOptions) -> Result<Choice, String> {
    let value = |(text, is_literal): (Vec<u8>, bool)| Value::typed(text.into(), is_literal);
    let column = |(name, values): Head| Sampled { name, values: values.into_iter().map(value).collect() };
    let columns = Vec::from_iter(table.into_iter().map(column));
    let notation = kind::of_columns(&columns, true, options)?.notation;
    let survey = |column: &Sampled| column.survey(notation, Coding { blank: 0, forgiving: false }, options);
    columns::choose(&Vec::from_iter(columns.iter().map(survey)), options)
}

impl Sampled<'_> {
    fn survey(&self, notation: Notation, coding: Coding, options: &ReadOptions) -> Survey {
        let mut survey = Survey::new(self.name.clone(), notation);
        for value in &self.values {
            match value {
                Value::Text(text) => {
                    let text = cells::trim(text);
                    survey.add(text, survey.grid_in(text, options));
                }
                Value::Numbers(numbers) => {
                    let kinds = [notation.kind(), notation.kind().of_solutions()];
                    match kinds.into_iter().find(|kind| kind.values() == numbers.len()) {
                        // So many numbers are an attempt at a grid, whatever they are.
                        Some(kind) => match coding.grid(kind, numbers) {
                            Ok(grid) => survey.add(b"", Some(grid)),
                            Err(_) => survey.damaged += 1,
                        },
                        None => survey.add(&kind::spelled(numbers, coding.blank), None),
                    }
                }
            }
        }
        survey
    }
}
