//! Equality of two views.

use alloc::vec::Vec;

use crate::slot::View;

/// Whether two values of one type are equal. Quantities compare by value.
pub fn equal(left: View<'_>, right: View<'_>) -> bool {
    match (left, right) {
        (View::Absent, View::Absent) | (View::Null, View::Null) => true,
        (View::Bool(left), View::Bool(right)) => left == right,
        (View::Int(left), View::Int(right)) => left == right,
        (View::Float(left), View::Float(right)) => left == right,
        (View::Int(int), View::Float(float)) | (View::Float(float), View::Int(int)) => {
            int as f64 == float
        }
        (View::Str(left), View::Str(right)) => left == right,
        (View::Bytes(left), View::Bytes(right)) => left == right,
        (View::Time(left), View::Time(right)) => left == right,
        (View::MicroTime(left), View::MicroTime(right)) => left == right,
        (View::Quantity(left), View::Quantity(right)) => left == right,
        (View::IntOrString(left), View::IntOrString(right)) => left == right,
        (View::Json(left), View::Json(right)) => left == right,
        (View::List(left), View::List(right)) => {
            left.count() == right.count()
                && (0..left.count()).all(|index| equal(left.item(index), right.item(index)))
        }
        (View::Map(left), View::Map(right)) if left.count() == right.count() => {
            let mut members = Vec::with_capacity(left.count());
            left.members(&mut |name, view| members.push((name, view)));
            let (mut members, mut same) = (members.iter(), true);
            right.members(&mut |name, view| {
                same = same
                    && matches!(members.next(), Some(left) if left.0 == name && equal(left.1, view));
            });
            same
        }
        // The descriptors differ only for two variants of a union.
        (View::Record(left), View::Record(right))
            if core::ptr::eq(left.descriptor(), right.descriptor()) =>
        {
            let mut same = true;
            left.fields(&mut |left| right.fields(&mut |right| same = all_equal(left, right)));
            same
        }
        _ => false,
    }
}

fn all_equal(left: &[View<'_>], right: &[View<'_>]) -> bool {
    for pair in left.iter().zip(right) {
        if !matches!(pair, (View::Absent, View::Absent)) && !equal(*pair.0, *pair.1) {
            return false;
        }
    }
    true
}
