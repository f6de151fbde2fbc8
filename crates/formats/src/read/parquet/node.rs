//! A column's type as a tree, and putting a row's value together from its leaves.
//!
//! See [`crate::stored`] for leaves, entries and their levels. The crate's own reader of rows would make an object of
//! each value, on the one thread that decodes the pages.

use crate::read::value::ValueType;
use crate::stored::{Entries, take, take_sized, value_size};
use crate::write::escape;
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as PhysicalType};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor, Type};
use std::ops::Range;

/// How deep types may be nested. It keeps every level within a byte.
const MAX_DEPTH: usize = 64;

/// A column, or a part of one.
pub(super) struct Node {
    /// It is null in an entry whose definition level is lower than this.
    pub definition: u8,
    /// Its leaves among all those of the file. There is at least one.
    pub leaves: Range<usize>,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// A leaf, and the size of its values.
    Value(ValueType, Option<usize>),
    Struct(Vec<(String, Node)>),
    /// An entry with this repetition level adds an item. A map is a list of keys with their values.
    List {
        repetition: u8,
        item: Box<Node>,
    },
}

/// The columns of a file with their names. A struct's fields are columns too, named like `input.board`.
pub(super) fn columns(schema: &SchemaDescriptor) -> Result<Vec<(String, Node)>, String> {
    fn flatten(name: String, node: Node, columns: &mut Vec<(String, Node)>) {
        let Kind::Struct(fields) = node.kind else { return columns.push((name, node)) };
        fields.into_iter().for_each(|(field, node)| flatten(format!("{name}.{field}"), node, columns));
    }
    let (mut builder, mut columns) = (Builder { schema, next_leaf: 0 }, Vec::new());
    for field in schema.root_schema().get_fields() {
        flatten(field.name().to_owned(), builder.field(field, Levels::default())?, &mut columns);
    }
    Ok(columns)
}

/// What lies around a node.
#[derive(Clone, Copy, Default)]
struct Levels {
    definition: u8,
    repetition: u8,
    depth: usize,
}

struct Builder<'a> {
    schema: &'a SchemaDescriptor,
    next_leaf: usize,
}

impl Builder<'_> {
    /// The node of a field, which may be optional or repeated.
    fn field(&mut self, field: &Type, mut levels: Levels) -> Result<Node, String> {
        levels.depth += 1;
        if levels.depth > MAX_DEPTH {
            return Err(format!("the Parquet columns are nested more than {MAX_DEPTH} deep"));
        }
        match repetition(field) {
            Repetition::REPEATED => self.list(field, false, levels),
            Repetition::OPTIONAL => {
                self.content(field, Levels { definition: levels.definition + 1, ..levels })
            }
            Repetition::REQUIRED => self.content(field, levels),
        }
    }

    /// The node of what one occurrence of a field holds.
    fn content(&mut self, field: &Type, levels: Levels) -> Result<Node, String> {
        let first = self.next_leaf;
        let kind = if field.is_primitive() {
            let leaf = self.schema.column(first);
            self.next_leaf += 1;
            Kind::Value(value_type(&leaf), value_size(&leaf))
        } else {
            match (field.get_basic_info().converted_type(), field.get_fields()) {
                (_, []) => return Err("a Parquet column is a struct without fields".to_owned()),
                (ConvertedType::LIST | ConvertedType::MAP, [items])
                    if repetition(items) == Repetition::REPEATED =>
                {
                    // By the format's rules for old files, these names mean that there is no wrapper.
                    let is_wrapped = items.name() != "array" && !items.name().ends_with("_tuple");
                    return self.list(items, is_wrapped, levels);
                }
                (_, fields) => {
                    let nodes = fields.iter().map(|it| Ok((it.name().to_owned(), self.field(it, levels)?)));
                    Kind::Struct(nodes.collect::<Result<_, String>>()?)
                }
            }
        };
        Ok(Node { definition: levels.definition, leaves: first..self.next_leaf, kind })
    }

    /// The list that a repeated field makes. The field may be a mere wrapper around the item.
    fn list(&mut self, repeated: &Type, is_wrapped: bool, levels: Levels) -> Result<Node, String> {
        let inner = Levels { definition: levels.definition + 1, repetition: levels.repetition + 1, ..levels };
        let item = if is_wrapped && repeated.is_group() && repeated.get_fields().len() == 1 {
            self.field(&repeated.get_fields()[0], inner)?
        } else {
            self.content(repeated, inner)?
        };
        let leaves = item.leaves.clone();
        let kind = Kind::List { repetition: inner.repetition, item: Box::new(item) };
        Ok(Node { definition: levels.definition, leaves, kind })
    }
}

fn value_type(leaf: &ColumnDescriptor) -> ValueType {
    use {ConvertedType as C, LogicalType as L, PhysicalType as P};
    let nanos = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1_000_000,
        TimeUnit::MICROS => 1_000,
        TimeUnit::NANOS => 1,
    };
    // Old files have only the converted type, and the library derives that of a new file.
    match (leaf.physical_type(), leaf.logical_type_ref(), leaf.converted_type()) {
        (_, Some(L::Timestamp(time)), _) => {
            ValueType::Timestamp { unit: nanos(&time.unit), is_utc: time.is_adjusted_to_u_t_c }
        }
        (_, Some(L::Time(time)), _) => ValueType::Time { unit: nanos(&time.unit) },
        (_, Some(L::Uuid), _) => ValueType::Uuid,
        (_, Some(L::Float16), _) | (P::FLOAT | P::DOUBLE, ..) => ValueType::Float,
        (_, _, C::TIMESTAMP_MILLIS) => ValueType::Timestamp { unit: 1_000_000, is_utc: true },
        (_, _, C::TIMESTAMP_MICROS) => ValueType::Timestamp { unit: 1_000, is_utc: true },
        (_, _, C::TIME_MILLIS) => ValueType::Time { unit: 1_000_000 },
        (_, _, C::TIME_MICROS) => ValueType::Time { unit: 1_000 },
        (_, _, C::DATE) => ValueType::Date,
        (physical, _, C::DECIMAL) => ValueType::Decimal {
            scale: leaf.type_scale().clamp(0, 76) as usize,
            is_big_endian: !matches!(physical, P::INT32 | P::INT64),
        },
        (_, _, C::UINT_8 | C::UINT_16 | C::UINT_32 | C::UINT_64) => ValueType::Unsigned,
        (P::BOOLEAN, ..) => ValueType::Flag,
        (P::INT32 | P::INT64, ..) => ValueType::Signed,
        (P::INT96, ..) => ValueType::JulianTimestamp,
        (_, _, C::UTF8 | C::ENUM | C::JSON) => ValueType::Text,
        (P::BYTE_ARRAY | P::FIXED_LEN_BYTE_ARRAY, ..) => ValueType::Bytes,
    }
}

fn repetition(field: &Type) -> Repetition {
    let info = field.get_basic_info();
    if info.has_repetition() { info.repetition() } else { Repetition::REQUIRED }
}

/// Takes one value off the start of a leaf's values.
#[inline]
pub(super) fn take_value<'a>(values: &mut &'a [u8], size: Option<usize>) -> &'a [u8] {
    match size {
        Some(size) => take(values, size),
        None => take_sized(values),
    }
}

/// Here `row` has a row's entries for every leaf of the file.
impl Node {
    /// Makes a column of bytes one of text.
    pub fn take_as_text(&mut self) {
        if let Kind::Value(value_type @ ValueType::Bytes, _) = &mut self.kind {
            *value_type = ValueType::Text;
        }
    }

    pub fn is_null(&self, row: &[Entries<'_>]) -> bool {
        row[self.leaves.start].definitions.first().is_none_or(|&level| level < self.definition)
    }

    /// Appends the column's value as a field: nothing for a null, and JSON for a list.
    /// Returns whether JSON holds that text without quotes.
    pub fn write(&self, row: &[Entries<'_>], out: &mut Vec<u8>) -> bool {
        if self.is_null(row) {
            return true;
        }
        let Kind::Value(value_type, size) = self.kind else {
            self.write_json(&mut row[self.leaves.clone()].to_vec(), out);
            return true;
        };
        value_type.write(take_value(&mut { row[self.leaves.start].values }, size), out);
        value_type.is_literal()
    }

    /// What [`Node::write`] appends and returns.
    pub fn text(&self, row: &[Entries<'_>]) -> (Vec<u8>, bool) {
        let mut text = Vec::new();
        let is_literal = self.write(row, &mut text);
        (text, is_literal)
    }

    /// Takes one value off the node's own leaves, and appends it.
    fn write_json(&self, leaves: &mut [Entries<'_>], out: &mut Vec<u8>) {
        let definition = leaves[0].definitions.first().copied().unwrap_or(0);
        match &self.kind {
            _ if definition < self.definition => out.extend_from_slice(b"null"),
            Kind::List { .. } if definition == self.definition => out.extend_from_slice(b"[]"),
            &Kind::Value(value_type, size) => {
                let start = out.len();
                value_type.write(take_value(&mut leaves[0].values, size), out);
                if !value_type.is_literal() {
                    let text = out.split_off(start);
                    escape::json(out, &text);
                }
            }
            Kind::List { repetition, item } => {
                out.push(b'[');
                item.write_json(leaves, out);
                while leaves[0].repetitions.first() == Some(repetition) {
                    out.push(b',');
                    item.write_json(leaves, out);
                }
                return out.push(b']');
            }
            Kind::Struct(fields) => {
                for (at, (name, field)) in fields.iter().enumerate() {
                    out.push(if at == 0 { b'{' } else { b',' });
                    escape::json(out, name.as_bytes());
                    out.push(b':');
                    let first = field.leaves.start - self.leaves.start;
                    field.write_json(&mut leaves[first..][..field.leaves.len()], out);
                }
                return out.push(b'}');
            }
        }
        // A value, a null and an empty list are each one entry in every leaf.
        for leaf in leaves {
            take(&mut leaf.repetitions, 1);
            take(&mut leaf.definitions, 1);
        }
    }
}
