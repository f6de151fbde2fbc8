//! What is decided once for a whole input, from a sample of its rows: the kind of its puzzles and their symbols
//! ([`kind`]), what each column holds ([`survey`]), and which hold the puzzles and the solutions ([`columns`]).

pub(super) mod columns;
pub(super) mod kind;
pub(super) mod spread;
pub(super) mod survey;

use super::field::RecordReader;
use super::numbers::Coding;
use super::source::Source;
use super::{ReadError, ReadOptions, cells};
use columns::Choice;
use lanedoku_core::any_grid::{Notation, Recognised};
use survey::Survey;

/// The first values of one column.
#[derive(Clone, Default)]
pub(super) struct Sampled {
    pub name: String,
    pub values: Vec<Value>,
}

#[derive(Clone)]
pub(super) enum Value {
    Text(Vec<u8>),
    /// A list of numbers, which may be the cells of a grid.
    Numbers(Vec<f64>),
}

impl Value {
    /// A value of JSON or Parquet, given as text. A long fraction such as 0.333… is sampled as `0.5`, since its digits
    /// and its dot could pass for the cells of a grid.
    pub fn typed(text: Vec<u8>, is_string: bool) -> Value {
        let is_fraction = !is_string && text.len() > 3 && text.contains(&b'.') && survey::is_number(&text);
        Value::Text(if is_fraction { b"0.5".into() } else { text })
    }
}

/// How the rows of an input become records.
pub(super) struct Plan {
    pub notation: Notation,
    pub choice: Choice,
    pub surveys: Vec<Survey>,
    pub reader: RecordReader,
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
        let read = choice.puzzle.into_iter().chain(choice.solution.filter(|_| options.wanted.solutions));
        for at in
            if choice.puzzle.is_some() { Vec::from_iter(read) } else { Vec::from_iter(0..columns.len()) }
        {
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
                return Err(source.unsupported(None, cause));
            }
        }
        Ok(Plan { notation, choice, surveys, reader: RecordReader::new(notation, options) })
    }
}

impl Sampled {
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
