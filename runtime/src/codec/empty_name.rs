//! Tells an empty reference name from an absent one, inside an imported object.
//!
//! `secretKeyRef.name` is optional on the wire, and a `String` in a struct that can gain no field.
//! An author may leave it out and a server then stores `""`, and either has to come back as it was.
//! So an empty name that was given holds an allocation, which a default one never does. A clone
//! forgets that and leaves the name out, which a server reads as the same thing.

use alloc::string::String;

use crate::descriptor::{Field, Storage};
use crate::slot::{Slot, ViewMut};

#[inline]
fn is_such_a_name(field: &Field<'_>) -> bool {
    !field.required && field.storage == Storage::Plain
}

/// Notes that the wire had a value for this field.
#[inline]
pub(super) fn note_given(field: &Field<'_>, slot: &mut dyn Slot) {
    if is_such_a_name(field)
        && let ViewMut::String(name) = slot.view_mut()
        && name.is_empty()
    {
        name.reserve_exact(1);
    }
}

/// Whether this field holds the name that stands for none.
#[inline]
pub(super) fn is_absent(field: &Field<'_>, name: &str) -> bool {
    let unallocated = String::new();
    is_such_a_name(field) && core::ptr::eq(name, unallocated.as_str())
}
