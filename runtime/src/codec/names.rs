//! Finds a member's name among those of a struct: by [`recall`], and else by [`search`].

use core::sync::atomic::{AtomicU16, Ordering};

use crate::text::same_text;

/// Where a name was last found, by a hash of it and its struct. An entry is only a hint, which is
/// checked before it is used. Against searching every time, this saves about a tenth of the
/// instructions of `from_value`.
static HINTS: [AtomicU16; 1 << HASH_BITS] = [const { AtomicU16::new(0) }; 1 << HASH_BITS];

const HASH_BITS: u32 = 13;

/// The index of `name` in `names`, if a search has found it before.
#[inline(always)]
pub(super) fn recall(names: &'static [&'static str], name: &str) -> Option<usize> {
    let index = usize::from(hint(names, name.as_bytes()).load(Ordering::Relaxed));
    same_text(names.get(index)?, name).then_some(index)
}

/// The index of `name` in `names`.
pub(super) fn search(names: &'static [&'static str], name: &str) -> Option<usize> {
    let index = names.iter().position(|known| *known == name)?;
    hint(names, name.as_bytes()).store(index as u16, Ordering::Relaxed);
    Some(index)
}

/// Multiplicative hashing of the struct's address, and of the name's length and ends.
#[inline(always)]
fn hint(names: &[&str], name: &[u8]) -> &'static AtomicU16 {
    let ends = match (name.first_chunk(), name.last_chunk()) {
        (Some(first), Some(last)) => {
            u32::from(u16::from_le_bytes(*first)) << 16 | u32::from(u16::from_le_bytes(*last))
        }
        _ => 0,
    };
    let mixed = ends.wrapping_add((names.as_ptr().addr() ^ name.len()) as u32);
    &HINTS[(mixed.wrapping_mul(0x9E37_79B1) >> (u32::BITS - HASH_BITS)) as usize]
}
