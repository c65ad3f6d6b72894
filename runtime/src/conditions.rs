//! Finds, sets and removes the conditions of a status by their type.

use alloc::vec::Vec;

use crate::Time;
use crate::identity::Identity;
use crate::record::Record;
use crate::slot::{Intent, RecordMut, ViewMut};
use crate::view::{AnyRecord, View};
use crate::wire::timestamp::Timestamp;

const TRANSITION_TIME: &str = "lastTransitionTime";

/// A list of conditions: of any generated struct, built in or imported, that has the fields
/// `type`, `status` and, if it likes, `lastTransitionTime`.
///
/// ```
/// use k8s_openapi::api::core::v1::{PodCondition, PodStatus};
/// use k8s_openapi::kubesmith::Conditions;
///
/// let ready = PodCondition { type_: "Ready".into(), status: "True".into(), ..Default::default() };
/// let mut status = PodStatus::default();
/// assert!(status.conditions.set_condition(ready.clone()));
/// assert!(!status.conditions.set_condition(ready), "nothing changed, so the time stays");
/// assert!(status.conditions.is_condition_true("Ready"));
/// assert!(status.conditions.remove_condition("Ready").is_some());
/// ```
pub trait Conditions {
    /// The type of the items.
    type Condition: Record;

    /// The condition of this type.
    fn find_condition(&self, type_: &str) -> Option<&Self::Condition>;

    /// Adds the condition, or replaces that of its type. Returns whether the list changed.
    ///
    /// While the status stays, so does the old `lastTransitionTime`. Otherwise the given time
    /// holds or, if it is unset, the clock's (with the `std` feature).
    fn set_condition(&mut self, condition: Self::Condition) -> bool;

    /// Takes out the condition of this type.
    fn remove_condition(&mut self, type_: &str) -> Option<Self::Condition>;

    /// Whether the condition of this type is there, with the status `True`.
    #[inline]
    fn is_condition_true(&self, type_: &str) -> bool {
        matches!(self.find_condition(type_), Some(found) if text(found, "status") == "True")
    }
}

impl<C: Record> Conditions for Vec<C> {
    type Condition = C;

    #[inline]
    fn find_condition(&self, type_: &str) -> Option<&C> {
        self.get(position(self, type_)?)
    }

    #[inline]
    fn set_condition(&mut self, mut condition: C) -> bool {
        if let Some(index) = position(self, text(&condition, "type"))
            && let Some(current) = self.get_mut(index)
        {
            set_transition_time(&mut condition, current);
            let changed = *current != condition;
            *current = condition;
            return changed;
        }
        set_time_to_now_if_unset(&mut condition);
        self.push(condition);
        true
    }

    #[inline]
    fn remove_condition(&mut self, type_: &str) -> Option<C> {
        Some(self.remove(position(self, type_)?))
    }
}

impl<C: Record> Conditions for Option<Vec<C>> {
    type Condition = C;

    #[inline]
    fn find_condition(&self, type_: &str) -> Option<&C> {
        self.as_ref()?.find_condition(type_)
    }

    #[inline]
    fn set_condition(&mut self, condition: C) -> bool {
        self.get_or_insert_default().set_condition(condition)
    }

    #[inline]
    fn remove_condition(&mut self, type_: &str) -> Option<C> {
        self.as_mut()?.remove_condition(type_)
    }
}

fn position<C: Record>(conditions: &[C], type_: &str) -> Option<usize> {
    conditions
        .iter()
        .position(|condition| text(condition, "type") == type_)
}

#[inline]
fn text<'a>(condition: &'a dyn AnyRecord, name: &str) -> &'a str {
    match condition.get(name) {
        View::Str(text) => text,
        _ => "",
    }
}

/// Keeps the time of `current` if the status is the same.
#[inline]
fn set_transition_time(new: &mut impl Record, current: &dyn AnyRecord) {
    let status = <dyn AnyRecord>::get(new, "status");
    if Identity::of(current.get("status")) == Identity::of(status) && has_time(current) {
        match current.get(TRANSITION_TIME) {
            View::Time(time) => set_time(new, time.0, ""),
            View::MicroTime(time) => set_time(new, time.0, ""),
            _ => set_time(new, Timestamp::default(), text(current, TRANSITION_TIME)),
        }
    }
    set_time_to_now_if_unset(new);
}

#[inline]
fn has_time(condition: &dyn AnyRecord) -> bool {
    match condition.get(TRANSITION_TIME) {
        View::Time(time) => time.0 != Time::default().0,
        View::MicroTime(time) => time.0 != Time::default().0,
        View::Str(text) => !text.is_empty(),
        _ => false,
    }
}

#[cfg(feature = "std")]
#[inline]
fn set_time_to_now_if_unset(condition: &mut impl Record) {
    // Whole seconds, as that is what comes back from a server.
    if !has_time(condition)
        && let Ok(since_epoch) = std::time::UNIX_EPOCH.elapsed()
        && let Some(now) = crate::wire::timestamp::from_unix_seconds(since_epoch.as_secs() as i64)
    {
        set_time(condition, now, &crate::wire::timestamp::format(now, 0));
    }
}

#[cfg(not(feature = "std"))]
#[inline]
fn set_time_to_now_if_unset(_: &mut impl Record) {}

/// Some CRDs declare the time as a plain string, which takes `text`.
#[inline]
fn set_time(condition: &mut impl Record, time: Timestamp, text: &str) {
    let index = condition.descriptor().position(TRANSITION_TIME);
    match index.map(|index| condition.field_mut(index, Intent::Value)) {
        Some(ViewMut::Time(slot)) => slot.0 = time,
        Some(ViewMut::MicroTime(slot)) => slot.0 = time,
        Some(ViewMut::String(slot)) => *slot = text.into(),
        _ => {}
    }
}
