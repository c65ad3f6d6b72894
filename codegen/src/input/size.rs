//! Limits how many values a file may hold. In memory a value takes up to a hundred times its text,
//! so a limit on bytes alone would let a small file use gigabytes.

use super::text::Fault;

/// The most objects in one file. Even one with a single member takes about 650 bytes.
const MAX_OBJECTS: usize = 1_000_000;
/// The most members of objects and items of lists in one file.
const MAX_VALUES: usize = 5_000_000;

/// What has been read of one file so far.
#[derive(Default)]
pub(super) struct Count {
    objects: usize,
    values: usize,
}

impl Count {
    /// Counts an object that starts at the byte `at`.
    pub(super) fn add_object(&mut self, at: usize) -> Result<(), Fault> {
        add(&mut self.objects, MAX_OBJECTS, "objects", at)
    }

    /// Counts a member or an item that starts at the byte `at`.
    pub(super) fn add_value(&mut self, at: usize) -> Result<(), Fault> {
        add(&mut self.values, MAX_VALUES, "values", at)
    }
}

/// Counts the values of JSON text without building them.
pub(super) fn check_json(text: &str) -> Result<(), Fault> {
    // Each value takes at least one byte.
    if text.len() <= MAX_OBJECTS {
        return Ok(());
    }
    let (mut count, mut in_string) = (Count::default(), false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            _ if in_string => {}
            b'{' => count.add_object(at).and_then(|()| count.add_value(at))?,
            b'[' | b',' => count.add_value(at)?,
            _ => {}
        }
    }
    Ok(())
}

fn add(count: &mut usize, limit: usize, what: &str, at: usize) -> Result<(), Fault> {
    *count += 1;
    if *count > limit {
        let cause = format!(
            "the input is over the limit of {} million {what}",
            limit / 1_000_000
        );
        return Err(Fault::new(at, cause, "split it into several files"));
    }
    Ok(())
}
