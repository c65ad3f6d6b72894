//! Finds a member's name among those of a struct. Start at [`position`].

use core::sync::atomic::{AtomicU16, Ordering};

/// Where a name was last found, by a hash of it and its struct. An entry is only a hint, which is
/// checked before it is used. Against searching every time, this saves about a tenth of the
/// instructions of `from_value`.
static HINTS: [AtomicU16; 1 << HASH_BITS] = [const { AtomicU16::new(0) }; 1 << HASH_BITS];

const HASH_BITS: u32 = 13;

/// The index of `name` in `names`. Out of line, so that the deserializer's code for a key stays small
/// enough to be inlined itself.
#[inline(never)]
pub(super) fn position(names: &'static [&'static str], name: &str) -> Option<usize> {
    let hint = &HINTS[hash(names, name.as_bytes())];
    let index = usize::from(hint.load(Ordering::Relaxed));
    match names.get(index) {
        Some(known) if is_same(known.as_bytes(), name.as_bytes()) => Some(index),
        _ => search(names, name, hint),
    }
}

#[cold]
fn search(names: &[&str], name: &str, hint: &AtomicU16) -> Option<usize> {
    let index = names.iter().position(|known| *known == name)?;
    hint.store(index as u16, Ordering::Relaxed);
    Some(index)
}

/// Multiplicative hashing of the struct's address, and of the name's length and ends.
#[inline(always)]
fn hash(names: &[&str], name: &[u8]) -> usize {
    let ends = match (name.first_chunk(), name.last_chunk()) {
        (Some(first), Some(last)) => {
            u32::from(u16::from_le_bytes(*first)) << 16 | u32::from(u16::from_le_bytes(*last))
        }
        _ => 0,
    };
    let mixed = ends.wrapping_add((names.as_ptr().addr() ^ name.len()) as u32);
    (mixed.wrapping_mul(0x9E37_79B1) >> (u32::BITS - HASH_BITS)) as usize
}

/// As `==`. Most names are two overlapping words, and a call to `memcmp` costs more than those.
#[inline(always)]
fn is_same(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && match left.len() {
            4..8 => has_same_ends::<4>(left, right),
            8..=16 => has_same_ends::<8>(left, right),
            17..=32 => has_same_ends::<16>(left, right),
            _ => left == right,
        }
}

#[inline(always)]
fn has_same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
    left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
}
