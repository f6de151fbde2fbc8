//! The kind of an input's puzzles, and their symbols. This finds texts that may be grids, and [`recognise`] judges them.

use super::{Sampled, spread};
use crate::read::dialect::Dialect;
use crate::read::field::Value;
use crate::read::source::Source;
use crate::read::{InputFormat, ReadError, ReadOptions, SAMPLE, cells, drawing, extract, field, lines};
use crate::record::Schema;
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation, Recognised, Size, Stated, Symbols, recognise};
use lanedoku_core::status::Status;

/// What a sample shows, if anything. An error names an option.
type Finding = Result<Option<Recognised>, String>;

/// The notation of the columns that hold grids.
pub(in crate::read) fn of_columns(
    columns: &[Sampled],
    are_whole: bool,
    options: &ReadOptions,
) -> Result<Recognised, String> {
    let text = |value: &Value| match value {
        Value::Text(text) => text.to_vec(),
        Value::Numbers(numbers) => spelled(numbers, options.tokens.into()),
    };
    let named = options
        .column
        .as_ref()
        .and_then(|it| it.place_among(&Vec::from_iter(columns.iter().map(|it| &it.name)), columns.len()));
    let columns: Vec<Vec<_>> =
        columns.iter().map(|column| column.values.iter().map(text).collect()).collect();
    decide(options, |stated| match in_named(&columns, named, Stated { are_whole, ..stated }) {
        Ok(None) if options.extract => {
            let texts: Vec<_> = columns.iter().flat_map(|column| column.iter().take(16)).cloned().collect();
            // Words between the fields keep the rows of two fields from making one grid.
            in_text(&texts.join(&b"\n:end of a field\n"[..]), stated, true)
        }
        found => found,
    })
}

/// The notation of a text that is no JSON, going by its first lines.
pub(in crate::read) fn of_text(head: &[u8], options: &ReadOptions) -> Result<Recognised, String> {
    let first_lines = || lines::split(head).take(16);
    let is_plain = 4 * first_lines().filter(|line| cells::words(line).any(is_ordinary_puzzle)).count()
        >= first_lines().count();
    let dialects =
        [Dialect::Table(b'\t'), Dialect::COMMA, Dialect::Table(b';'), Dialect::Mixed, Dialect::Whole];
    decide(options, |stated| {
        if is_plain
            && options.column.is_none()
            && !head.is_empty()
            && stated.size.is_none_or(|size| size == Size::NINE)
        {
            return Ok(ordinary());
        }
        let as_table = |dialect: Dialect| {
            let mut columns = Vec::new();
            for row in dialect.rows(head).filter(|row| !dialect.is_comment(row)).take(SAMPLE / 4) {
                let values: Vec<_> = dialect.values(row).take(1024).collect();
                columns.resize(columns.len().max(values.len() + 1), Vec::new());
                columns[0].extend(spread::joined(&values).map(|(_, cells)| cells));
                columns[1..]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(column, value)| column.push(value.into_owned()));
            }
            let header: Vec<_> = columns
                .iter()
                .skip(1)
                .map(|it| String::from_utf8_lossy(it.first().map_or(&[][..], Vec::as_slice)))
                .collect();
            let named = options.column.as_ref().and_then(|it| it.place_among(&header, header.len()));
            in_named(&columns, named.map(|at| at + 1), stated)
        };
        let tables = dialects.into_iter().filter(|_| options.format != Some(InputFormat::Grid)).map(as_table);
        // A page may have any number of lines above its first grid.
        let len =
            if options.extract { head.len() } else { lines::split(head).take(SAMPLE).map(<[u8]>::len).sum() };
        let drawn = std::iter::once_with(|| in_text(&head[..len], stated, options.extract));
        // Sixteen lines of sixteen cells may be a table or a drawing, and a doubt about one must not hide the other.
        let mut doubt = Ok(None);
        let found = tables.chain(drawn).find_map(|found| {
            found.unwrap_or_else(|cause| {
                doubt = std::mem::replace(&mut doubt, Ok(None)).and(Err(cause));
                None
            })
        });
        found.map_or(doubt, |found| Ok(Some(found)))
    })
}

/// Weighs what `find` sees against what the options say, or an earlier input.
fn decide(options: &ReadOptions, find: impl Fn(Stated) -> Finding) -> Result<Recognised, String> {
    let like = options.like.as_ref().map(|schema| schema.notation);
    let size = like.map(|like| like.kind().size()).filter(|&size| size != Size::NINE).or(options.stated.size);
    let Stated { symbols, .. } = options.stated;
    let stated = Notation::new(Kind::Clues(size.unwrap_or(Size::NINE)), symbols.unwrap_or_default());
    let found = match find(Stated { size, ..options.stated }) {
        // Answers are of their puzzles' kind, whatever they look like.
        _ if options.answers => None,
        // Puzzles of another kind than the stated one are refused by name.
        Ok(None) if !stated.kind().is_ordinary() => find(Stated::default()).unwrap_or_default(),
        found => found?,
    };
    let notation = like.filter(|_| options.answers).map_or(stated, Notation::of_solutions);
    Ok(found.unwrap_or(Recognised { notation, notes: Vec::new() }))
}

fn ordinary() -> Option<Recognised> {
    Some(Recognised { notation: Notation::default(), notes: Vec::new() })
}

fn is_ordinary_puzzle(text: &[u8]) -> bool {
    cells::exact(text).is_some_and(|grid| grid.clues() < 81)
}

/// A table may hold two kinds, such as a puzzle and its pencilmarks. The column that the user has `named` then decides.
fn in_named(columns: &[Vec<Vec<u8>>], named: Option<usize>, stated: Stated) -> Finding {
    match named.map(|at| in_columns(&columns[at..=at], stated)) {
        Some(found @ Ok(Some(_))) => found,
        _ => in_columns(columns, stated),
    }
}

fn in_columns(columns: &[Vec<Vec<u8>>], stated: Stated) -> Finding {
    let share_of_ordinary = |column: &Vec<Vec<u8>>| {
        let is_puzzle =
            |text: &&Vec<u8>| field::read_grid(Notation::default(), text).is_some_and(|it| !it.is_filled());
        4 * column.iter().filter(is_puzzle).count() > column.len()
    };
    let is_stated = stated.size.is_some_and(|size| size != Size::NINE);
    if !is_stated && columns.iter().any(share_of_ordinary) {
        return Ok(ordinary());
    }
    let (mut found, mut doubt) = (Vec::new(), None);
    let any_letters = Notation::new(Kind::Clues(Size::SIXTEEN), Symbols::Hex);
    for column in columns {
        // Status words and 9x9 solutions may stand among puzzles of another kind, so they are no evidence.
        let says_nothing = |text: &[u8]| {
            text.is_empty()
                || Status::from_word(text).is_some()
                || cells::exact(text).is_some_and(|grid| grid.clues() == 81)
        };
        let values = column.iter().map(|text| cells::trim(text)).filter(|text| !says_nothing(text));
        let long = values.clone().filter(|text| text.len() >= 16);
        let plain: Vec<_> =
            long.map(|text| field::respelled(any_letters, text).unwrap_or(text.to_vec())).collect();
        let texts: Vec<_> = plain.iter().map(Vec::as_slice).collect();
        // An id or a fraction may have the cells of a grid, but breaks the rules. Puzzles show more than their
        // solutions do: which symbol is the blank, and which way the boxes lie.
        let rank = |notation: Notation| {
            let grids = || texts.iter().filter_map(|text| notation.parse(text).ok());
            (grids().all(|grid| grid.has_conflict()), grids().all(|grid| grid.is_filled()))
        };
        // One short value may be the column's name.
        if 2 * texts.len() + 1 >= values.count() || is_stated {
            match recognise(&texts, stated) {
                Ok(known) => found.extend(known.map(|known| (rank(known.notation), known))),
                Err(error) => doubt = doubt.or(Some(error.to_string())),
            }
        }
    }
    let best = found.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, known)| known);
    doubt.filter(|_| best.is_none()).map_or(Ok(best), Err)
}

/// Reads a text in each notation, and takes the one whose whole grids cover the most cells. If the text `is_free`,
/// grids are looked for as under `--extract`. Otherwise only drawn grids count.
fn in_text(text: &[u8], stated: Stated, is_free: bool) -> Finding {
    let grids_in = |notation| match is_free {
        true => extract::runs(notation, text).filter_map(|run| Some((run.grid.ok()?, run.line))).collect(),
        false => drawing::sample(notation, text),
    };
    let is_sound = |(grid, _): &(AnyGrid, u64)| !grid.is_filled() && !grid.has_conflict();
    if stated.size.is_none_or(|size| size == Size::NINE) && grids_in(Notation::default()).iter().any(is_sound)
    {
        return Ok(ordinary());
    }
    let mut readings = Vec::new();
    for size in stated.size.map_or(Size::ALL.to_vec(), |size| vec![size]) {
        let kind = if size == Size::NINE { Kind::Pencilmarks } else { Kind::Clues(size) };
        // A tie goes to the first: `1 2 3` set apart must be written back as numbers, though other symbols read it too.
        let all = [Symbols::Numbers, Symbols::Hex, Symbols::DigitsAndLetters, Symbols::Letters];
        for &symbols in &all[..if size.side() > 9 { 4 } else { 1 }] {
            let notation = Notation::new(kind, symbols);
            let grids: Vec<_> = grids_in(notation);
            // Solved 9x9 grids read as pencilmarks too, with one candidate in each cell.
            if kind == Kind::Pencilmarks
                && !grids.is_empty()
                && grids.iter().all(|(grid, _)| grid.is_filled())
            {
                return Ok(ordinary());
            }
            readings.push((notation, grids));
        }
    }
    let cells_in =
        |grids: &[(AnyGrid, u64)]| grids.iter().map(|(grid, _)| grid.kind().values()).sum::<usize>();
    // The rows of two 6x6 grids of floats, such as `5. 0. 3.`, make a 12x12 grid too, but hardly one without a conflict.
    let rank =
        |grids: &[(AnyGrid, u64)]| (grids.iter().any(|(grid, _)| !grid.has_conflict()), cells_in(grids));
    let Some((notation, grids)) = readings.into_iter().rev().max_by_key(|(_, grids)| rank(grids)) else {
        return Ok(None);
    };
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    // A few lines of a damaged file of another size may make a grid by chance.
    if grids.is_empty() || (!is_free && 4 * cells_in(&grids) < digits) {
        return Ok(None);
    }
    let first_row = lines::split(text).nth(grids[0].1 as usize).unwrap_or_default();
    let is_lowercase = !first_row.iter().any(u8::is_ascii_uppercase) && !is_free;
    let write = |(grid, _): &(AnyGrid, u64)| {
        let mut line = Vec::new();
        notation.write(grid, b'.', &mut line);
        if is_lowercase { line.to_ascii_lowercase() } else { line }
    };
    in_columns(&[grids.iter().map(write).collect()], stated)
}

/// Numbers as the text of a grid. One that is no cell of any grid becomes `!`.
pub(super) fn spelled(numbers: &[f64], blank: u8) -> Vec<u8> {
    let word = |number: &f64| match number - f64::from(blank) {
        digit @ 0.0..=25.0 if digit.fract() == 0.0 => digit.to_string(),
        _ => "!".to_owned(),
    };
    numbers.iter().map(word).collect::<Vec<_>>().join(" ").into_bytes()
}

/// Refuses an input whose puzzles are not of the kind that the caller takes.
pub(in crate::read) fn check(
    source: &Source,
    schema: &Schema,
    is_empty: bool,
    options: &ReadOptions,
) -> Result<(), ReadError> {
    let kind = schema.notation.kind();
    let refusal = |cause: String| Err(source.unsupported(format!("these are {kind} puzzles, {cause}")));
    if !options.any_kind && !kind.is_ordinary() {
        refusal("and this is for ordinary 9x9 puzzles only".into())
    } else if is_empty || options.answers {
        Ok(())
    } else if let Some(like) = options.like.as_ref().filter(|like| like.notation.kind() != kind) {
        refusal(format!("but {} has {} ones: a run takes one kind", like.name, like.notation.kind()))
    } else if let Some(size) = options.stated.size.filter(|&size| size != kind.size()) {
        Err(source.needs_option(format!("these are {kind} puzzles: leave out --size {size}")))
    } else {
        Ok(())
    }
}
