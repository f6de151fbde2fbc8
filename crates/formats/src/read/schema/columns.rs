//! Which column holds the puzzles and which the solutions.
//!
//! Content decides, and names settle what content leaves open. What neither settles is an error.

use super::names::{is_puzzle_name, is_reply_name, is_rule_name, other_rules, unique_names};
use super::survey::Survey;
use crate::read::error::excerpt;
use crate::read::{ColumnRef, ReadOptions, account};
use lanedoku_core::any_grid::AnyGrid;
use std::sync::{Mutex, OnceLock, PoisonError};

/// The columns to read, counted from 0.
#[derive(Debug, Default)]
pub struct Choice {
    /// `None` if nothing points to any.
    pub puzzle: Option<usize>,
    pub solution: Option<usize>,
    pub notes: Vec<String>,
}

/// What the columns hold in all the parts of a folder. Until it is settled, each part that is opened adds to it.
#[derive(Debug, Default)]
pub struct FolderSurvey {
    gathered: Mutex<Vec<Survey>>,
    settled: OnceLock<Vec<Survey>>,
}

impl FolderSurvey {
    fn gathered(&self) -> std::sync::MutexGuard<'_, Vec<Survey>> {
        self.gathered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, columns: &[Survey]) {
        let mut all = self.gathered();
        if is_unlike(columns, &all) || columns.iter().all(|column| column.values() == 0) {
            return;
        }
        for column in columns {
            match all.iter_mut().find(|known| known.name == column.name) {
                Some(known) => known.join(column),
                None => all.push(column.clone()),
            }
        }
    }

    /// Whether every column has shown what it holds, and one of them grids.
    pub(in crate::read) fn is_enough(&self) -> bool {
        let all = self.gathered();
        all.iter().all(|column| column.values() >= 16) && all.iter().any(|column| column.attempts() > 0)
    }

    pub(in crate::read) fn settle(&self) {
        self.settled.get_or_init(|| std::mem::take(&mut self.gathered()));
    }
}

/// Whether a part has no header, and other columns than its folder. Names such as `field2` then say nothing.
fn is_unlike(part: &[Survey], folder: &[Survey]) -> bool {
    let names = |columns: &[Survey]| Vec::from_iter(columns.iter().map(|column| column.name.clone()));
    !folder.is_empty() && names(part) == unique_names(Vec::new(), part.len()) && names(part) != names(folder)
}

/// Picks the columns, or says what is unclear and which flag settles it. The parts of a folder all get one choice.
pub(in crate::read) fn choose(columns: &[Survey], options: &ReadOptions) -> Result<Choice, String> {
    let Some(known) =
        options.folder.as_ref().and_then(|folder| folder.settled.get()).filter(|all| !all.is_empty())
    else {
        options.folder.iter().for_each(|folder| folder.add(columns));
        return choose_among(columns, options);
    };
    let differs = "this part has other columns of grids than the first of its folder: name the files to read";
    let first = choose_among(known, options)?;
    if is_unlike(columns, known) {
        let own = choose_among(columns, options)?;
        let is_empty = columns.iter().all(|column| column.values() == 0);
        let agrees = !options.wanted.solutions || own.solution.is_some() == first.solution.is_some();
        return if agrees || is_empty { Ok(own) } else { Err(differs.to_owned()) };
    }
    // The survey stops early, so this part may have columns that it never saw. They must not change the choice.
    let unseen = columns.iter().filter(|column| known.iter().all(|known| known.name != column.name));
    let all: Vec<_> = known.iter().chain(unseen).cloned().collect();
    let Choice { puzzle, solution, notes } = choose_among(&all, options)?;
    if puzzle != first.puzzle || (options.wanted.solutions && solution != first.solution) {
        return Err(differs.to_owned());
    }
    let here = |at: usize| {
        let lacks = || {
            format!("this part lacks the column {}, which others of its folder have", excerpt(&all[at].name))
        };
        columns.iter().position(|column| column.name == all[at].name).ok_or_else(lacks)
    };
    let solution = solution.map(here).filter(|found| found.is_ok() || options.wanted.solutions);
    Ok(Choice { puzzle: puzzle.map(here).transpose()?, solution: solution.transpose()?, notes })
}

fn choose_among(columns: &[Survey], options: &ReadOptions) -> Result<Choice, String> {
    if options.answers {
        let puzzle = choose_answers(columns, options)?;
        let is_guess = options.column.is_none() && options.answer_column.is_none();
        let notes = is_guess.then(|| other_answers(columns, None, puzzle, options)).transpose()?.flatten();
        return Ok(Choice { puzzle, solution: None, notes: notes.into_iter().collect() });
    }
    let is_rules = |column: &&Survey| is_rule_name(&column.name) && column.set + column.attempts() > 0;
    if let Some(rules) = columns.iter().find(is_rules).filter(|_| options.column.is_none()) {
        return Err(other_rules(&rules.name));
    }
    let answer = options.answer_column.as_ref().map(|wanted| find(columns, wanted, "--answer-column"));
    let answer = answer.transpose()?;
    let holds_both = |&at: &usize| columns[at].answered > 0;
    let puzzle = match &options.column {
        Some(wanted) => Some(find(columns, wanted, "--column")?),
        None => match puzzle_columns(columns, answer)[..] {
            [] => answer.filter(holds_both),
            [only] => Some(account::unread_puzzles(columns, only).map_or(Ok(only), Err)?),
            ref several => return Err(unclear(columns, several, "puzzles", "--column")),
        },
    };
    let solution = match (answer, &solution_columns(columns, puzzle)[..]) {
        (Some(given), _) | (None, &[given]) => Some(given),
        (None, []) => puzzle.filter(holds_both).filter(|_| options.wanted.solutions),
        (None, several) if !options.wanted.solutions => several.first().copied(),
        (None, several) => {
            let is_solution =
                |&&at: &&usize| columns[at].is_named("solution") || columns[at].is_named("solutions");
            let question = || unclear(columns, several, "solutions", "--answer-column");
            Some(*several.iter().find(is_solution).ok_or_else(question)?)
        }
    };
    let notes = [
        puzzle.filter(|_| options.column.is_none()).and_then(|puzzle| kept_result(columns, puzzle)),
        (options.wanted.solutions && answer.is_none())
            .then(|| other_answers(columns, puzzle, solution, options))
            .transpose()?
            .flatten(),
    ];
    Ok(Choice { puzzle, solution, notes: notes.into_iter().flatten().collect() })
}

/// A warning if `puzzle` is read while `puzzle_2` holds other grids. With `--keep`, the commands of earlier releases
/// wrote their input under the first name and their result under the second.
fn kept_result(columns: &[Survey], puzzle: usize) -> Option<String> {
    let Survey { name, grids, .. } = &columns[puzzle];
    let result = columns.iter().position(|column| column.name.strip_suffix("_2") == Some(name))?;
    let is_other = !columns[result].grids.is_empty() && columns[result].grids != *grids;
    is_other.then(|| doubt(columns, puzzle, &[puzzle, result], "puzzles", "--column"))
}

/// A warning if a column that is not read may hold answers too. If they are scored it is an error, or the true
/// solutions could be scored in place of a model's answers.
fn other_answers(
    columns: &[Survey],
    puzzle: Option<usize>,
    read: Option<usize>,
    options: &ReadOptions,
) -> Result<Option<String>, String> {
    let scored = options.scored || options.answers;
    let most = columns.iter().map(Survey::attempts).max().unwrap_or(0);
    let is_rival = |&at: &usize| {
        let column = &columns[at];
        let is_copy = |of: usize| column.damaged == 0 && columns[of].grids == column.grids;
        let grids = column.filled + column.damaged + column.replies;
        let looks_like = grids * 2 > most && !puzzle.into_iter().chain(read).any(is_copy);
        // A weak model gives few grids or none, or only repeats the puzzle.
        let is_prompt =
            ["prompt", "input"].iter().any(|word| column.name.to_ascii_lowercase().contains(word))
                || puzzle.is_some_and(|puzzle| columns[puzzle].lies_in(column));
        let may_be = (is_reply_name(&column.name) && column.numbers < column.values().max(1))
            || (puzzle.and(read).is_some() && grids + column.open > 0 && !is_prompt);
        let is_suspect = looks_like
            || (scored && may_be && read.is_none_or(|read| column.grids.is_empty() || !is_copy(read)));
        Some(at) != puzzle
            && !column.is_of_old_puzzles()
            && (column.is_answer() || (is_suspect && !column.is_named_for_puzzles()))
    };
    let found: Vec<_> = (0..columns.len()).filter(|at| Some(*at) == read || is_rival(at)).collect();
    match (read, &found[..]) {
        (None, []) | (Some(_), [_]) => Ok(None),
        (None, _) => {
            let doubt = format!(
                "not reading {}: if it holds answers, name it with --answer-column",
                list(columns, &found)
            );
            if scored && puzzle.is_some() && options.column.is_none() {
                Err(doubt + "; if not, name the puzzles with --column")
            } else {
                Ok(Some(doubt))
            }
        }
        (Some(_), _) if scored => Err(unclear(columns, &found, "answers", "--answer-column")),
        (Some(read), _) => Ok(Some(doubt(columns, read, &found, "solutions", "--answer-column"))),
    }
}

fn choose_answers(columns: &[Survey], options: &ReadOptions) -> Result<Option<usize>, String> {
    if let Some(wanted) = options.column.as_ref().or(options.answer_column.as_ref()) {
        return find(columns, wanted, "--answer-column").map(Some);
    }
    let mut found = solution_columns(columns, None);
    if found.is_empty() {
        found = puzzle_columns(columns, None);
    }
    match found[..] {
        [] | [_] => Ok(found.pop()),
        _ => Err(unclear(columns, &found, "answers", "--answer-column")),
    }
}

/// Keeps the columns that pass a test, if any does.
fn prefer(found: &mut Vec<usize>, columns: &[Survey], test: impl Fn(&Survey) -> bool) {
    if found.iter().any(|&at| test(&columns[at])) {
        found.retain(|&at| test(&columns[at]));
    }
}

/// A remark that quotes a grid now and then makes no column of grids.
fn drop_sparse(found: &mut Vec<usize>, columns: &[Survey]) {
    let most = found.iter().map(|&at| columns[at].attempts()).max().unwrap_or(0);
    prefer(found, columns, |column| column.attempts() * 2 > most);
}

/// The columns with the best claim to hold the puzzles.
fn puzzle_columns(columns: &[Survey], answer: Option<usize>) -> Vec<usize> {
    // A column of ruined puzzles still counts by its name, or their solutions would be read instead.
    let is_eligible =
        |column: &Survey| column.attempts() > 0 || (is_puzzle_name(&column.name) && column.numbers == 0);
    let mut found: Vec<_> =
        (0..columns.len()).filter(|&at| Some(at) != answer && is_eligible(&columns[at])).collect();
    prefer(&mut found, columns, |column| {
        column.is_named("puzzle") && (column.attempts() > 0 || column.words == 0)
    });
    // `--keep` may have put our own column beside a `Puzzle`.
    prefer(&mut found, columns, |column| column.name == "puzzle" && column.attempts() > 0);
    // Names may stand over the wrong columns, but a column that solves another holds no puzzles.
    let solves = |column: &Survey, other: &Survey| {
        column
            .grids
            .first()
            .zip(other.grids.first())
            .is_some_and(|(grid, other)| account::is_solution_of(grid, other))
    };
    let rivals = found.clone();
    prefer(&mut found, columns, |column| !rivals.iter().any(|&other| solves(column, &columns[other])));
    prefer(&mut found, columns, |column| !column.is_answer());
    prefer(&mut found, columns, Survey::holds_puzzles);
    prefer(&mut found, columns, |column| is_puzzle_name(&column.name));
    drop_sparse(&mut found, columns);
    prefer(&mut found, columns, |column| !column.grids.is_empty());
    prefer(&mut found, columns, |column| column.open > 0);
    // With `--extract`, the object `input` holds the puzzles too, but `input.board` is just them.
    prefer(&mut found, columns, |column| rivals.iter().any(|&other| column.lies_in(&columns[other])));
    if found.len() > 1 {
        // A mask or a long id may have 81 digits too, but a digit then repeats in some row of every grid.
        prefer(&mut found, columns, |column| {
            column.grids.len() < 3 || !column.grids.iter().all(AnyGrid::has_conflict)
        });
    }
    if found.is_empty() {
        found.extend(columns.iter().position(Survey::is_answer).filter(|&at| Some(at) != answer));
    }
    found
}

/// The columns with the best claim to hold solutions or answers.
fn solution_columns(columns: &[Survey], puzzle: Option<usize>) -> Vec<usize> {
    let is_eligible = |column: &Survey| {
        let is_copy = puzzle.is_some_and(|puzzle| columns[puzzle].grids == column.grids);
        // A puzzle here and there is a remark, or a row that lost its line end.
        let is_stray = column.holds_puzzles()
            && puzzle.is_some_and(|puzzle| column.attempts() * 2 < columns[puzzle].attempts());
        !column.is_of_old_puzzles()
            && (column.is_answer()
                || (!column.grids.is_empty() && !is_copy && !is_stray && !column.is_named_for_puzzles()))
    };
    let mut found: Vec<_> =
        (0..columns.len()).filter(|&at| Some(at) != puzzle && is_eligible(&columns[at])).collect();
    prefer(&mut found, columns, Survey::is_answer);
    prefer(&mut found, columns, |column| column.is_answer() || !column.holds_puzzles());
    if !found.iter().any(|&at| columns[at].is_answer()) {
        drop_sparse(&mut found, columns);
    }
    found
}

fn find(columns: &[Survey], wanted: &ColumnRef, flag: &str) -> Result<usize, String> {
    let names: Vec<_> = columns.iter().map(|column| &column.name).collect();
    wanted.place_among(&names, names.len()).ok_or_else(|| {
        let all = list(columns, &(0..columns.len()).collect::<Vec<_>>());
        format!("{flag} {} is none of the columns: {all}", excerpt(&wanted.to_string()))
    })
}

fn unclear(columns: &[Survey], several: &[usize], what: &str, flag: &str) -> String {
    format!("several columns may hold the {what}: {}; choose one with {flag}", list(columns, several))
}

/// The warning where one of several columns is read all the same.
fn doubt(columns: &[Survey], read: usize, several: &[usize], what: &str, flag: &str) -> String {
    format!("reading {}, but {}", excerpt(&columns[read].name), unclear(columns, several, what, flag))
}

fn list(columns: &[Survey], which: &[usize]) -> String {
    const SHOWN: usize = 12;
    let entries = which.iter().take(SHOWN).map(|&at| columns[at].label(at));
    entries.chain((which.len() > SHOWN).then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
}
