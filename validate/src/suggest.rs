//! "Did you mean" for a misspelt name.

/// The candidate that `name` is most likely a misspelling of, if any is near enough.
pub fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let scored = candidates.filter(|it| *it != name).map(|candidate| {
        let similarity = strsim::jaro_winkler(&lower, &candidate.to_lowercase());
        (similarity, candidate)
    });
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))?;
    (best.0 >= 0.85).then_some(best.1)
}

/// The hint that names the [`closest`] candidate.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<String> {
    closest(name, candidates).map(|it| format!("did you mean `{it}`?"))
}
