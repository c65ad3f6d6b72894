//! Bytes, as base64 text.

use alloc::{string::String, vec::Vec};

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

/// Bytes that travel as base64 text.
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ByteString(pub Vec<u8>);

/// Go demands padding, and overlooks stray bits in the last symbol.
static GO_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(crate) fn parse(text: &str) -> Option<ByteString> {
    // Go skips line breaks.
    let decoded = GO_BASE64.decode(text.as_bytes()).or_else(|_| {
        let mut joined = Vec::from(text);
        joined.retain(|byte| !matches!(byte, b'\r' | b'\n'));
        GO_BASE64.decode(joined.as_slice())
    });
    decoded.ok().map(ByteString)
}

pub(crate) fn print(bytes: &ByteString) -> String {
    GO_BASE64.encode(bytes.0.as_slice())
}
