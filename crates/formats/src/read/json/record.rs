//! The columns of JSON records, and the parser that reads them.

use super::MAX_PATH;
use super::list::items;
use super::scan::{self, Flaw, Member, Members, name_of, text_of};
use super::value;
use crate::read::account::{self, UsualRow};
use crate::read::error::excerpt;
use crate::read::field::{FieldReader, RecordReader, Value};
use crate::read::line_splitter::LineParser;
use crate::read::schema::{Sampled, names};
use crate::read::{SAMPLE, cells, lines};
use crate::record::{Fault, Layout, Records};
use lanedoku_core::any_grid::AnyGrid;
use std::ops::Range;

/// Keys past so many are not columns.
pub(super) const MAX_COLUMNS: usize = 1024;

/// A step into a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Key(Vec<u8>),
    Index(usize),
}

impl Step {
    fn new(index: usize, key: &[u8]) -> Step {
        if key.is_empty() { Step::Index(index) } else { Step::Key(text_of(key).into_owned()) }
    }

    #[inline]
    fn leads_to(&self, index: usize, key: &[u8]) -> bool {
        match self {
            Step::Key(name) => !key.is_empty() && *text_of(key) == **name,
            Step::Index(at) => key.is_empty() && index == *at,
        }
    }
}

/// The way from a record to one of its values. It is empty where the record is the grid itself.
pub(super) type Path = Vec<Step>;

/// The members of the sampled records, then the grids that lie deeper in them.
pub(super) struct Columns {
    pub paths: Vec<Path>,
    pub sampled: Vec<Sampled<'static>>,
    /// How many are members, and so fields of the records.
    pub fields: usize,
}

impl Columns {
    pub fn of(sample: &[&[u8]]) -> Columns {
        let has_members = |record: &&&[u8]| {
            record.starts_with(b"{") || (!value::is_attempt(record) && items(record).any(value::is_attempt))
        };
        let mut columns = Columns { paths: Vec::new(), sampled: Vec::new(), fields: 0 };
        let compound: Vec<_> = sample.iter().filter(has_members).collect();
        if compound.len() * 2 < sample.len() || compound.is_empty() {
            sample.iter().for_each(|record| columns.add(&[], record));
        } else {
            for record in &compound {
                for (index, (key, member)) in Members::of(record).enumerate() {
                    columns.add(&[Step::new(index, key)], member);
                }
            }
        }
        if columns.paths.is_empty() {
            (columns.paths, columns.sampled) = (vec![Path::new()], vec![Sampled::default()]);
        }
        columns.fields = columns.paths.len();
        compound.iter().for_each(|record| columns.add_nested(&mut Vec::new(), record));

        let name = |path: &Path| {
            let steps = path.iter().map(|step| match step {
                Step::Key(key) => String::from_utf8_lossy(key),
                Step::Index(_) => "".into(),
            });
            steps.collect::<Vec<_>>().join(".")
        };
        let names = names::unique_names(columns.paths.iter().map(name).collect(), columns.paths.len());
        columns.sampled.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
        columns
    }

    fn add(&mut self, path: &[Step], value: &[u8]) {
        let at = self.paths.iter().position(|known| known == path).unwrap_or(self.paths.len());
        if at == self.paths.len() && at < MAX_COLUMNS {
            self.paths.push(path.to_vec());
            self.sampled.push(Sampled::default());
        }
        if let Some(column) = self.sampled.get_mut(at) {
            let text = match value {
                // Brackets may stand around a grid, but a list of one grid is no grid.
                [b'[', ..] if items(value).take(2).count() == 1 => [b"list: ", value].concat(),
                [b'{', ..] if !path.is_empty() && value::is_record(value) => without_solutions(value),
                _ => text_of(value).into_owned(),
            };
            column.values.push(Value::typed(text.into(), !value.starts_with(b"\"")));
        }
    }

    fn add_nested(&mut self, path: &mut Path, value: &[u8]) {
        if path.len() > 1 && value::is_attempt(value) {
            self.add(path, value);
        } else if path.len() < MAX_PATH && value.starts_with(b"{") {
            for (key, member) in Members::of(value) {
                path.push(Step::new(0, key));
                self.add_nested(path, member);
                path.pop();
            }
        }
    }
}

/// The values in a whole object, less its filled grids. Those are columns of their own, so the object holds no further answer.
fn without_solutions(value: &[u8]) -> Vec<u8> {
    match value {
        [b'{', ..] => {
            items(value).flat_map(|member| [b"value: ", &without_solutions(member)[..]].concat()).collect()
        }
        _ if value::grid_of(value).is_some_and(|grid| grid.is_filled()) => Vec::new(),
        _ => value.to_vec(),
    }
}

pub(super) struct JsonParser {
    pub puzzle: Path,
    pub solution: Option<Path>,
    pub fields: Vec<Path>,
    /// Set if the records are arrays, whose members only their places tell apart.
    pub usual: Option<UsualRow>,
    pub reader: RecordReader,
    /// The user has not chosen the puzzles' column, so other rules and further puzzles are refused.
    pub is_guess: bool,
}

impl LineParser for JsonParser {
    fn reader(&self) -> &RecordReader {
        &self.reader
    }

    fn parse(&self, text: &[u8], _: &[Range<usize>], records: &mut Records) -> Result<(), String> {
        let mut members = Vec::new();
        for line in lines::split(text) {
            if lines::has_inner_cr(line) && split(cells::trim(line), &mut members).is_err() {
                lines::split_at_cr(line).try_for_each(|line| self.read_line(line, &mut members, records))?;
            } else {
                self.read_line(line, &mut members, records)?;
            }
        }
        Ok(())
    }
}

impl JsonParser {
    fn read_line<'a>(
        &self,
        text: &'a [u8],
        members: &mut Vec<Member<'a>>,
        records: &mut Records,
    ) -> Result<(), String> {
        let line = records.lines_spanned;
        if cells::is_comment(text) {
            records
                .remarks
                .extend(account::in_comment(records.schema.notation, text).map(|warning| (line, warning)));
        } else {
            self.read(text, line, members, records)?;
        }
        records.lines_spanned += 1;
        Ok(())
    }

    /// Reads one record. `members` is scratch space.
    pub fn read<'a>(
        &self,
        text: &'a [u8],
        line: u64,
        members: &mut Vec<Member<'a>>,
        records: &mut Records,
    ) -> Result<(), String> {
        let record = cells::trim(text);
        let flaw = split(record, members).err();
        let grid = |path: &Path, reader: &FieldReader| match flaw {
            Some(flaw) => Err(Fault::malformed(flaw.cause())),
            None => reader.text(&text_of(value_at(path, record, members)?)),
        };
        let mut puzzle = grid(&self.puzzle, &self.reader.puzzle);
        let path = self.solution.as_ref().filter(|_| self.reader.needs_solution(&puzzle));
        let solution = path.map(|path| grid(path, &self.reader.solution));
        let answer = solution.as_ref().and_then(|answer| answer.as_ref().ok());
        if let (Some(usual), Ok(read)) = (&self.usual, &puzzle)
            && let Some(fault) = self.fault_in_array(usual, record, members, read, answer)
        {
            puzzle = Err(fault);
        }
        self.reader.push(records, line, &puzzle, solution.as_ref());
        let is_line = records.schema.layout == Layout::JsonLines;
        let as_it_came =
            |out: &mut Vec<u8>| if is_line { lines::push(out, text) } else { out.extend_from_slice(text) };
        self.reader.keep(records, as_it_came, |column, out| {
            let value = value_at(&self.fields[column], record, members).unwrap_or_default();
            out.extend_from_slice(&text_of(value));
            Some(!value.starts_with(b"\""))
        });
        if self.reader.wanted.warns_of_lost {
            records.remarks.extend(self.late_key(members, true).map(|warning| (line, warning)));
        }
        self.late_key(members, self.reader.wanted.keeps_fields).map_or(Ok(()), Err)
    }

    /// Checks the rest of an array from which a puzzle, and perhaps an answer, were read.
    fn fault_in_array(
        &self,
        usual: &UsualRow,
        record: &[u8],
        members: &[Member<'_>],
        puzzle: &AnyGrid,
        answer: Option<&AnyGrid>,
    ) -> Option<Fault> {
        let holds_grid = |at: usize| members.get(at).is_some_and(|(_, value)| value::is_attempt(value));
        let is_displaced = |read| usual.displaced(read, holds_grid);
        let strays = usual.strays(record, members.iter().map(|(_, value)| text_of(value)));
        let is_other =
            |(_, grid): &(usize, AnyGrid)| !grid.is_filled() && grid != puzzle && Some(grid) != answer;
        if usual.width != members.len() && answer.into_iter().chain([puzzle]).any(is_displaced) {
            Some(account::displaced_fault(members.len(), usual.width))
        } else if self.is_guess && strays.iter().any(is_other) {
            Some(Fault::malformed(
                "more puzzles than in the other rows; to read one of each row, give --column",
            ))
        } else {
            account::unread_answer(&strays)
                .filter(|_| self.solution.is_none() && self.reader.scores_solutions())
        }
    }

    /// An error if a key is no column, and its value would have mattered.
    fn late_key(&self, members: &[Member<'_>], keeps_keys: bool) -> Option<String> {
        let lacks_solutions = self.reader.wanted.solutions && self.solution.is_none();
        if !(keeps_keys || lacks_solutions || members.len() > self.fields.len()) {
            return None;
        }
        let is_late = |&(index, &(key, value)): &(usize, &Member<'_>)| {
            let is_column = |path: &Path| path.first().is_some_and(|step| step.leads_to(index, key));
            !key.is_empty() && value != b"null" && !self.fields.iter().any(is_column)
        };
        let mut keys =
            members.iter().enumerate().filter(is_late).map(|(_, (key, value))| (name_of(key), value));
        keys.find_map(|(key, value)| match excerpt(&key) {
            _ if self.is_guess && names::is_rule(&key, value) => Some(names::other_rules(&key)),
            shown if keeps_keys || (lacks_solutions && names::is_answer_name(&key)) => Some(format!(
                "the key {shown} would be lost, since the first {SAMPLE} records lack it: add it to the first record, as null"
            )),
            _ => None,
        })
    }
}

/// Lists the members of a record, and checks that it is one whole value.
fn split<'a>(record: &'a [u8], members: &mut Vec<Member<'a>>) -> Result<(), Flaw> {
    members.clear();
    let end = if matches!(record, [b'[' | b'{', ..]) {
        let mut all = Members::of(record);
        members.extend(all.by_ref());
        all.flaw.map_or(Ok(all.at), Err)?
    } else {
        scan::value_end(record, 0)?
    };
    if end == record.len() { Ok(()) } else { Err(Flaw::Syntax(end)) }
}

fn value_at<'a>(path: &Path, record: &'a [u8], members: &[Member<'a>]) -> Result<&'a [u8], Fault> {
    let Some((first, deeper)) = path.split_first() else { return Ok(record) };
    let outer = member(first, members.iter().copied())?;
    deeper.iter().try_fold(outer, |value, step| member(step, Members::of(value)))
}

fn member<'a>(step: &Step, members: impl Iterator<Item = Member<'a>>) -> Result<&'a [u8], Fault> {
    let mut found = members.enumerate().filter(|&(index, (key, _))| step.leads_to(index, key));
    match (found.next(), found.next()) {
        (Some((_, (_, value))), None) => Ok(value),
        (Some((_, (key, _))), Some(_)) => {
            Err(Fault::Malformed(format!("the key {} is there twice", excerpt(&name_of(key)))))
        }
        (None, _) => Err(Fault::Missing),
    }
}
