//! Goes through the documents below some paths, on all cores and in bounded memory.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::{
    diagnostic::Diagnostics,
    input::{self, Document, Part},
};

/// How many files are read at once, and how many documents are then parsed at once.
const BATCH: usize = 256;

type Read = Result<Vec<Part>, Diagnostics>;

/// Each path, with its content if that can be read only once, as from a pipe.
pub(super) struct Manifests<'a>(Vec<(&'a PathBuf, Option<Read>)>);

impl<'a> Manifests<'a> {
    pub fn open(paths: &'a [PathBuf]) -> Self {
        let is_on_disk =
            |path: &PathBuf| path.as_os_str() != "-" && (path.is_dir() || path.is_file());
        let open = |path: &'a PathBuf| (path, (!is_on_disk(path)).then(|| Part::read_all(path)));
        Self(paths.iter().map(open).collect())
    }

    /// Maps each document whose text is `wanted`, and each error, in parallel. `consume` gets the
    /// results in input order, and stops the pass by failing.
    pub fn for_each<T: Send>(
        &self,
        wanted: impl Fn(&str) -> bool + Sync,
        map: impl Fn(Result<Document, Diagnostics>) -> T + Sync,
        mut consume: impl FnMut(T) -> Result<(), Diagnostics>,
    ) -> Result<(), Diagnostics> {
        let mut files = self
            .0
            .iter()
            .flat_map(|(path, held)| input::walk(path).map(move |file| (file, held)));
        loop {
            let batch: Vec<_> = files.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let parts = batch.into_par_iter().flat_map_iter(|(file, held)| {
                let read = held.clone().unwrap_or_else(|| Part::read_all(&file?));
                spread(read).filter(|part| part.as_ref().map_or(true, |it| wanted(it.as_str())))
            });
            for parts in parts.collect::<Vec<_>>().chunks(BATCH) {
                let documents = parts
                    .par_iter()
                    .flat_map_iter(|part| spread(part.clone().and_then(|it| it.parse())));
                documents
                    .map(&map)
                    .collect::<Vec<T>>()
                    .into_iter()
                    .try_for_each(&mut consume)?;
            }
        }
    }
}

/// Each item as a result of its own, or the one error.
fn spread<T, E>(result: Result<Vec<T>, E>) -> impl Iterator<Item = Result<T, E>> {
    let (items, error) = match result {
        Ok(items) => (items, None),
        Err(error) => (Vec::new(), Some(Err(error))),
    };
    items.into_iter().map(Ok).chain(error)
}
