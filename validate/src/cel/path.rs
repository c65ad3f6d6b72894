//! The paths by which the server's cost estimator finds the size of a value in the schema.
//!
//! It keeps them in Go slices, and appending to a slice that has spare capacity overwrites what an
//! earlier append to the same slice wrote. So in `self.a.all(x, x.b.all(y, y in x.c))` the inner
//! loop is counted with the size of `x.c`. That changes verdicts, so the sharing is imitated here.

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Root,
    Field(&'a str),
    /// The items of a list, or the values of a map.
    Items,
    Keys,
    Indices,
}

/// The first `length` steps of a buffer. The default is the path of a value that has none.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    buffer: usize,
    length: usize,
}

/// The buffers that the paths of one expression share.
#[derive(Default)]
pub(super) struct Paths<'a>(Vec<Vec<Step<'a>>>);

impl<'a> Paths<'a> {
    pub fn root(&mut self) -> Path {
        self.append(Path::default(), Step::Root)
    }

    pub fn append(&mut self, Path { mut buffer, length }: Path, step: Step<'a>) -> Path {
        // Go doubles the capacity of a full slice, in a new buffer.
        if length == 0 || length.is_power_of_two() {
            let mut copy = self
                .0
                .get(buffer)
                .map_or(Vec::new(), |it| it[..length].to_vec());
            copy.resize((2 * length).max(1), step);
            buffer = self.0.len();
            self.0.push(copy);
        }
        self.0[buffer][length] = step;
        Path {
            buffer,
            length: length + 1,
        }
    }

    /// The server takes the first step for `self` without looking at it. So an item of a computed
    /// list, whose path has only that step, gets the size of `self`.
    pub fn steps_from_root(&self, path: Path) -> Option<&[Step<'a>]> {
        self.0.get(path.buffer)?.get(1..path.length)
    }
}
