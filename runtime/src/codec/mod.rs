//! The code behind `Deserialize`, `Serialize` and `Debug` of every generated type.

mod collections;
mod debug;
mod decode;
mod encode;
mod erased;
mod json;
mod leaf;
mod list;
mod members;
mod names;
mod path;
mod scalar;
mod union;

pub(crate) use self::debug::debug;
pub(crate) use self::decode::decode;
pub(crate) use self::encode::{Encoded, encode_record};
pub(crate) use self::erased::{Contents, NO_FIELD, StructFacts, send_root};
pub use self::erased::{Sink, encode_erased};
pub(crate) use self::json::{Json, json_equals};
pub use self::list::{LIST_MEMBERS, decode_list};
pub use self::path::Path;
pub(crate) use self::scalar::whole;
pub(crate) use self::union::choose_variant;
