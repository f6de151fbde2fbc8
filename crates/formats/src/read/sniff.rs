//! Recognises the layout of an input from its head.

use super::container::Opened;
use super::dialect::Dialect;
use super::schema::kind;
use super::source::Source;
use super::{FIRST_HEAD, InputFormat, MAX_HEAD, MAX_LINE, ReadError, ReadOptions};
use super::{account, cells, decode, dialect, drawing, field, grids, json, lines, numpy, table, unsupported};
use lanedoku_core::any_grid::{Notation, Recognised};
use lanedoku_core::status::Status;
use memchr::memrchr;

/// Decodes a source, and leaves it at its first record.
pub(super) fn open(mut source: Source, options: &ReadOptions) -> Result<(Source, Opened), ReadError> {
    if let Some(len) = bare_line_in_pipe(&mut source, options)? {
        let opened = table::open(&mut source, len, Notation::default(), Dialect::Mixed, b"", options)?;
        source.is_awaited = true;
        return Ok((source, opened));
    }
    let mut source = decode::unpack(source)?;
    if let Some(opened) = open_binary(&mut source, options)? {
        return Ok((source, opened));
    }
    let mut source = decode::text(source, options)?;
    let mut comments = Vec::new();
    let header = pass_preamble(&mut source, &mut comments, options)?;
    let mut opened = open_text(&mut source, &header, options)?;
    opened.schema.header_lines = opened.schema.header_lines.max(lines::count(&header));
    let warning = |(line, text): &(u64, Vec<u8>)| {
        Some(format!("line {line}: {}", account::in_comment(opened.schema.notation, text)?))
    };
    let warning = comments.iter().find_map(warning);
    opened.notes.splice(..0, warning);
    Ok((source, opened))
}

/// Opens the input if its layout is no text.
fn open_binary(source: &mut Source, options: &ReadOptions) -> Result<Option<Opened>, ReadError> {
    let start = source.peek(decode::SIGNATURE)?;
    let signed = [
        (InputFormat::Npy, start.starts_with(numpy::MAGIC)),
        (InputFormat::Npz, numpy::is_npz(start)),
        (InputFormat::Parquet, start.starts_with(crate::PARQUET_MAGIC)),
    ];
    let signed = signed.into_iter().find_map(|(format, is_signed)| is_signed.then_some(format));
    match (options.format.or(signed), signed) {
        _ if start.is_empty() => Ok(None),
        (Some(InputFormat::Npy), _) => numpy::open_npy(source, options).map(Some),
        (Some(InputFormat::Npz), _) => numpy::open_npz(source, options).map(Some),
        #[cfg(feature = "parquet")]
        (Some(InputFormat::Parquet), _) => super::parquet::open(source, options).map(Some),
        #[cfg(not(feature = "parquet"))]
        (Some(InputFormat::Parquet), _) => Err(source.unsupported(crate::NO_PARQUET)),
        (_, Some(format)) => {
            Err(source.needs_option(format!("this is a .{} file: leave out --input-format", format.name())))
        }
        _ => match unsupported::file_type(start) {
            Some(what) => Err(source.unsupported(format!("this is {what}"))),
            None => Ok(None),
        },
    }
}

/// The length of a pipe's first line, if that is 81 cells and nothing else. It is then the whole head: the
/// writer may be waiting for its answer.
fn bare_line_in_pipe(source: &mut Source, options: &ReadOptions) -> Result<Option<usize>, ReadError> {
    let is_plain = matches!(options.format, None | Some(InputFormat::Lines))
        && matches!(options.header, None | Some(0))
        && options.column.is_none()
        && options.answer_column.is_none()
        && options.encoding.is_none()
        && !options.extract;
    if !source.is_pipe || !is_plain || field::read_grid(Notation::default(), source.peek(81)?).is_none() {
        return Ok(None);
    }
    Ok(match source.peek(82)?.get(81) {
        Some(b'\n') => Some(82),
        Some(b'\r') => source.peek(83)?.ends_with(b"\n").then_some(83),
        _ => None,
    })
}

/// Passes what stands above the container, and gives the lines that `--header` counts, or the titles above JSON. The
/// first comments that may hold a grid go to `comments`, with their lines.
fn pass_preamble(
    source: &mut Source,
    comments: &mut Vec<(u64, Vec<u8>)>,
    options: &ReadOptions,
) -> Result<Vec<u8>, ReadError> {
    let mut header = Vec::new();
    while source.line < options.header.unwrap_or(0)
        && let len @ 1.. = source.line_len()?.ok_or_else(|| source.overlong())?
    {
        header.extend_from_slice(&source.window()[..len]);
        source.pass(len);
        if header.len() > MAX_HEAD {
            return Err(source.unsupported("the header is longer than 4 MiB"));
        }
    }
    // Among answers, an empty line may be a record.
    while !options.answers
        && let Some(len @ 1..) = source.line_len()?
        && cells::is_comment(&source.window()[..len])
        && !dialect::names_a_hash_column(&source.window()[..len])
    {
        if options.header.is_none() && dialect::opens_with_commented_names(source.peek(FIRST_HEAD)?) {
            break;
        }
        let line = &source.window()[..len];
        let may_hold_grid = line.iter().filter(|&&byte| cells::is_mark(cells::NUMBERS, byte)).count() >= 16;
        if may_hold_grid && options.extract && cells::is_any_attempt(line) {
            break;
        } else if may_hold_grid && comments.len() < 64 {
            comments.push((source.line + 1, line[..len.min(4096)].to_vec()));
        }
        source.pass(len);
    }
    let start = source.peek(FIRST_HEAD)?;
    if let Some(len) = titles_above_json(start, options).filter(|_| options.header.is_none()) {
        header.extend_from_slice(&start[..len]);
        source.pass(len);
    }
    Ok(header)
}

/// The length of a few lines without cells that stand above JSON, as when it was pasted from a chat or a script.
fn titles_above_json(start: &[u8], options: &ReadOptions) -> Option<usize> {
    let mut len = 0;
    for title in lines::split(start).take(16) {
        if json::is_json(cells::trim(&start[len..]))
            || cells::is_any_attempt(title)
            || drawing::is_any_row(title)
        {
            return None;
        }
        len += title.len();
        let below = cells::trim(&start[len..]);
        let is_code = title.starts_with(b"```") || title.starts_with(b"//");
        if if is_code { json::is_json(below) } else { !options.answers && json::is_json_records(below) } {
            return Some(len).filter(|_| !(options.extract && json::is_followed_by_text(below)));
        }
    }
    None
}

fn open_text(source: &mut Source, header: &[u8], options: &ReadOptions) -> Result<Opened, ReadError> {
    let start = cells::trim(source.peek(FIRST_HEAD)?);
    let is_json = match options.format {
        None => json::is_json(start) && !(options.extract && json::is_followed_by_text(start)),
        Some(format) => matches!(format, InputFormat::Json | InputFormat::Jsonl) && !start.is_empty(),
    };
    let is_markup = is_markup(start, options.answers);
    if is_json {
        match json::open(source, options) {
            Err(ReadError::Unsupported { .. } | ReadError::Damaged { .. })
                if options.extract && options.format.is_none() => {}
            opened => return opened,
        }
    }
    let recognised = kind::of_text(whole_lines(source.peek(FIRST_HEAD)?), options);
    let Recognised { notation, notes } = recognised.map_err(|cause| source.needs_option(cause))?;
    let mut opened = if is_json {
        grids::free(notation, options)
    } else if options.format.is_none() && is_markup && !options.extract {
        return Err(source.unsupported("this is XML or HTML: --extract takes the grids in it"));
    } else {
        open_plain(source, notation, header, options)?
    };
    opened.notes.splice(..0, notes);
    Ok(opened)
}

/// Opens lines, a table, drawn grids or free text.
fn open_plain(
    source: &mut Source,
    notation: Notation,
    header: &[u8],
    options: &ReadOptions,
) -> Result<Opened, ReadError> {
    if !options.extract && source.line_len()?.is_none() {
        return Err(source.overlong());
    }
    let reach = source.head(|ahead| Evidence::of(notation, whole_lines(ahead)).is_enough())?;
    let head = whole_lines(&source.window()[..reach]);
    let head_len = head.len();
    let is_grids = match options.format {
        None => Evidence::of(notation, head).shows_grids() || (!options.extract && is_failed_grids(head)),
        Some(format) => format == InputFormat::Grid,
    };
    let is_declared = matches!(options.format, Some(InputFormat::Csv | InputFormat::Tsv))
        || options.column.is_some()
        || options.answer_column.is_some();
    let recognised = || Dialect::recognise(notation, head, header, options.format);
    let around_text = || table::dialect_around_text(notation, head, header, options);
    // Under `--extract`, a table keeps its rows and a file of answers its lines. All else is free text.
    let dialect = match options.extract {
        false if is_grids => return grids::drawn(source, head, notation, header, options),
        false => recognised(),
        true => match options.format.is_none().then(around_text).flatten() {
            Some(dialect) => dialect,
            None if is_declared => recognised(),
            None if options.answers && !is_grids => Dialect::Whole,
            None => return Ok(grids::free(notation, options)),
        },
    };
    table::open(source, head_len, notation, dialect, header, options)
}

/// A model's answer may well open with a tag, so among answers only a declaration counts.
fn is_markup(start: &[u8], answers: bool) -> bool {
    match start {
        [b'<', b'?' | b'!', ..] => true,
        [b'<', letter, ..] => {
            !answers
                && letter.is_ascii_alphabetic()
                && start.windows(2).any(|pair| pair == b"</" || pair == b"/>")
        }
        _ => false,
    }
}

/// How many lines of a head hold a whole grid, and how many one row of a grid.
#[derive(Default)]
struct Evidence {
    whole: usize,
    rows: usize,
}

impl Evidence {
    fn of(notation: Notation, head: &[u8]) -> Evidence {
        let mut evidence = Evidence::default();
        for line in Dialect::COMMA.rows(head).filter(|line| !cells::is_comment(line)) {
            if dialect::holds_grid(notation, line) {
                evidence.whole += 1;
            } else if drawing::is_row(notation, line) {
                evidence.rows += 1;
            }
            if evidence.is_enough() {
                break;
            }
        }
        evidence
    }

    fn is_enough(&self) -> bool {
        self.whole >= 16 || self.rows >= 45
    }

    fn shows_grids(&self) -> bool {
        self.rows >= 3 && self.rows > 2 * self.whole
    }
}

/// A [head](Source::head) without the line that it cuts short, unless that is its first or already over the limit.
fn whole_lines(head: &[u8]) -> &[u8] {
    // A head that stops short of the end of its file has `FIRST_HEAD` bytes, times a power of four.
    let is_cut = head.len() >= FIRST_HEAD && head.len().is_power_of_two();
    memrchr(b'\n', head)
        .filter(|last| is_cut && head.len() - last <= MAX_LINE + 1)
        .map_or(head, |last| &head[..=last])
}

/// Whether this is `grid` output in which every record failed: status words, each with an empty line.
fn is_failed_grids(head: &[u8]) -> bool {
    let fits = |(at, line): (usize, &[u8])| match cells::trim(line) {
        [] => at % 2 == 1,
        word => at % 2 == 0 && Status::from_word(word).is_some(),
    };
    lines::split(head).nth(1).is_some() && lines::split(head).enumerate().all(fits)
}
