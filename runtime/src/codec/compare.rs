//! Equality of two views.

use alloc::vec::Vec;

use crate::slot::View;

/// The members of the left side, for every level that the comparison is inside.
type Pending<'a> = Vec<(Name<'a>, View<'a>)>;

#[derive(Clone, Copy, PartialEq)]
enum Name<'a> {
    Field(usize),
    Member(&'a str),
}

/// Whether two values of one type are equal. Quantities compare by value.
#[inline]
pub fn equal(left: View<'_>, right: View<'_>) -> bool {
    compare(&left, &right, &mut Vec::new())
}

#[inline]
fn compare<'a>(left: &View<'a>, right: &View<'a>, pending: &mut Pending<'a>) -> bool {
    match (*left, *right) {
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
                && (0..left.count()).all(|at| compare(&left.item(at), &right.item(at), pending))
        }
        (View::Map(_), View::Map(_)) => same_members(left, right, pending),
        // The types differ only for two variants of a union. An address is the quick test, but Rust
        // does not promise that a literal has only one.
        (View::Record(first), View::Record(second)) => {
            let (first, second) = (first.descriptor(), second.descriptor());
            (core::ptr::eq(first, second) || first.name == second.name)
                && same_members(left, right, pending)
        }
        _ => false,
    }
}

#[inline]
fn same_members<'a>(left: &View<'a>, right: &View<'a>, pending: &mut Pending<'a>) -> bool {
    let start = pending.len();
    // Enough for most objects, and small enough for an allocator's quick path.
    pending.reserve(if start == 0 { 24 } else { 0 });
    each_member(left, |name, view| pending.push((name, *view)));
    let (end, mut next, mut same) = (pending.len(), start, true);
    each_member(right, |name, view| {
        same = match (pending.get(next), view) {
            (Some((left_name, _)), _) if !same || *left_name != name => false,
            (Some((_, View::Str(left))), View::Str(right)) => left == right,
            (Some(&(_, left)), _) => compare(&left, view, pending),
            (None, _) => false,
        };
        next += 1;
    });
    pending.truncate(start);
    same && next == end
}

fn each_member<'a>(value: &View<'a>, mut visit: impl FnMut(Name<'a>, &View<'a>)) {
    match *value {
        View::Map(map) => map.members(&mut |name, view| visit(Name::Member(name), &view)),
        View::Record(record) => record.present(&mut |index, view| visit(Name::Field(index), view)),
        _ => {}
    }
}
