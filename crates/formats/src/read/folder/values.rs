//! Columns whose values stand in the names of folders, as in `grade=hard/part-0.parquet`. Hive began that custom.

use crate::read::container::{Container, Opened, Piece};
use crate::read::source::Source;
use crate::read::{ReadError, ReadOptions};
use crate::record::{Layout, Records, Schema};
use crate::stored::{Entries, StoredColumn, put_sized};
use crate::write::escape;
use lanedoku_core::status::Status;
use percent_encoding::percent_decode_str;
use std::sync::Arc;

/// What Hive writes for a null.
const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// Adds to a part the columns of its path within its folder, unless it has them.
pub(in crate::read) fn with_values(mut part: Opened, options: &ReadOptions) -> Opened {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs =
        options.within.parent().into_iter().flatten().filter_map(|name| name.to_str()?.split_once('='));
    let values: Values = pairs
        .map(|(name, value)| (decoded(name), (value != NULL).then(|| decoded(value))))
        .filter(|(name, _)| !part.schema.columns.contains(name))
        .collect();
    if values.is_empty() {
        return part;
    }
    let own = Arc::new(part.schema.clone());
    let Schema { columns, stored, opening, layout, has_own_status, .. } = &mut part.schema;
    for (name, value) in values.iter() {
        *has_own_status |=
            name == "status" && value.as_ref().and_then(|it| Status::from_word(it.as_bytes())).is_none();
        columns.push(name.clone());
        if let Some(stored) = stored {
            let leaf = stored.columns.last().map_or(0, |last| last.leaves.end);
            stored.columns.push(StoredColumn {
                name: name.clone(),
                leaves: leaf..leaf + 1,
                stored_type: None,
            });
            // Notes that do not cover every column would make some readers fail.
            stored.notes.clear();
        } else if matches!(layout, Layout::Table(_)) && !opening.is_empty() {
            append(opening, *layout, name, Some(name));
        }
    }
    Opened { container: Box::new(WithValues { container: part.container, own, values }), ..part }
}

/// Each column's name, and its value unless that is null.
type Values = Arc<[(String, Option<String>)]>;

struct WithValues {
    container: Box<dyn Container>,
    /// The part's schema without the values.
    own: Arc<Schema>,
    values: Values,
}

impl Container for WithValues {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        let Some(piece) = self.container.cut(source, records)? else { return Ok(None) };
        let (schema, values) = (Arc::clone(&self.own), Arc::clone(&self.values));
        Ok(Some(Box::new(move |records| {
            let mut own = Records::new(Arc::clone(&schema));
            piece(&mut own)?;
            (0..own.len()).for_each(|record| push_with_values(&own, record, &values, records));
            let Records { schema, fields, is_literal, texts, .. } = std::mem::take(records);
            *records = Records { schema, fields, is_literal, texts, ..own };
            Ok(())
        })))
    }

    fn is_done(&self, source: &Source) -> bool {
        self.container.is_done(source)
    }
}

/// Gives `records` the fields and the text of one of `own`, with the values after them.
fn push_with_values(own: &Records, record: usize, values: &Values, records: &mut Records) {
    if !own.fields.is_empty() {
        own.fields_of(record).for_each(|field| records.fields.push(field));
        records.is_literal.extend(own.literals_of(record));
        for (_, value) in values.iter() {
            records.fields.push(value.as_deref().unwrap_or_default().as_bytes());
            records.is_literal.extend((!own.is_literal.is_empty()).then_some(value.is_none()));
        }
    }
    if !own.texts.is_empty() {
        let mut text = own.texts.get(record).to_vec();
        values.iter().for_each(|(name, value)| append(&mut text, own.schema.layout, name, value.as_deref()));
        records.texts.push(&text);
    }
}

/// Adds a column to a record's own text, if its layout has columns.
fn append(text: &mut Vec<u8>, layout: Layout, name: &str, value: Option<&str>) {
    let bytes = value.unwrap_or_default().as_bytes();
    match layout {
        Layout::Parquet => {
            let mut values = Vec::new();
            value.inspect(|_| put_sized(&mut values, bytes));
            Entries { repetitions: &[0], definitions: &[value.is_some().into()], values: &values }.put(text);
        }
        Layout::Table(separator) => {
            let line_end = text.split_off(crate::read::lines::content(text).len());
            text.push(separator);
            escape::guarded(text, bytes, separator);
            text.extend(line_end);
        }
        Layout::JsonLines if text.trim_ascii_end().ends_with(b"}") => {
            let (end, member) =
                (text.trim_ascii_end().len() - 1, serde_json::json!({ name: value }).to_string());
            text.splice(end..=end, b",".iter().chain(&member.as_bytes()[1..]).copied());
        }
        _ => {}
    }
}
