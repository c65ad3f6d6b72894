//! Free-form JSON. Most of it is `FieldsV1`: a tree of many small maps.

mod read;
mod write;

pub(super) use self::read::FreeSlot;
pub(super) use self::write::Free;
