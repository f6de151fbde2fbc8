//! The types of stored columns, as the `parquet` crate has them.

use parquet::basic::{ConvertedType, Type as PhysicalType};
use parquet::schema::types::{ColumnDescriptor, Type, TypePtr};
use std::slice::from_ref;

/// The type of a column, with its name. Rows of equal types fit into one file.
#[derive(Clone, Debug)]
pub struct StoredType(pub TypePtr);

impl PartialEq for StoredType {
    fn eq(&self, other: &StoredType) -> bool {
        are_alike(from_ref(&self.0), from_ref(&other.0))
    }
}

impl Eq for StoredType {}

/// Some writers name a type in both of Parquet's vocabularies, and others only in the older one.
fn are_alike(these: &[TypePtr], those: &[TypePtr]) -> bool {
    let is_alike = |(this, that): (&TypePtr, &TypePtr)| {
        let (one, other) = (this.get_basic_info(), that.get_basic_info());
        let logical = one.logical_type_ref().zip(other.logical_type_ref());
        let is_named =
            one.converted_type() != ConvertedType::NONE || one.logical_type_ref() == other.logical_type_ref();
        (one.name(), one.repetition(), one.converted_type())
            == (other.name(), other.repetition(), other.converted_type())
            && is_named
            && logical.is_none_or(|(one, other)| one == other)
            && match (&**this, &**that) {
                (
                    Type::PrimitiveType { physical_type: a, type_length: b, scale: c, precision: d, .. },
                    Type::PrimitiveType { physical_type: e, type_length: f, scale: g, precision: h, .. },
                ) => (a, b, c, d) == (e, f, g, h),
                _ => this.is_group() && that.is_group() && are_alike(this.get_fields(), that.get_fields()),
            }
    };
    these.len() == those.len() && these.iter().zip(those).all(is_alike)
}

/// The size of each value of a leaf, or `None` if each starts with its own.
pub fn value_size(leaf: &ColumnDescriptor) -> Option<usize> {
    match leaf.physical_type() {
        PhysicalType::BOOLEAN => Some(1),
        PhysicalType::INT32 | PhysicalType::FLOAT => Some(4),
        PhysicalType::INT64 | PhysicalType::DOUBLE => Some(8),
        PhysicalType::INT96 => Some(12),
        PhysicalType::FIXED_LEN_BYTE_ARRAY => Some(leaf.type_length().max(0) as usize),
        PhysicalType::BYTE_ARRAY => None,
    }
}
