//! Compares short text, which most names and values are.

/// As `==`. Up to 32 bytes, it compares the two ends, which cover the text between them. A call to
/// `memcmp` instead adds 3% to decoding's instructions, and a tenth to comparing a filled object.
#[inline(always)]
pub(crate) fn same_text(left: &str, right: &str) -> bool {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.len() == right.len()
        && match left.len() {
            8..=16 => same_ends::<8>(left, right),
            4..8 => same_ends::<4>(left, right),
            17..=32 => same_ends::<16>(left, right),
            // An empty string's pointer dangles, which can stall `memcmp` for hundreds of cycles.
            length => length == 0 || left == right,
        }
}

#[inline(always)]
fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
    left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
}

#[cfg(test)]
mod tests {
    use super::same_text;

    #[test]
    fn a_difference_at_any_place_is_seen() {
        for length in 0..40 {
            let text = "a".repeat(length);
            assert!(same_text(&text, &text.clone()));
            assert!(!same_text(&text, &"a".repeat(length + 1)));
            for place in 0..length {
                let mut other = text.clone();
                other.replace_range(place..=place, "b");
                assert!(!same_text(&text, &other), "{other}");
            }
        }
    }
}
