//! Upstream's `swagger.json` of a release, over HTTP and through a cache.

use std::{
    env, fs,
    io::{self, Write as _},
    path::{Path, PathBuf},
};

use super::{Document, http, landmarks, pins};
use crate::{diagnostic::Diagnostics, version::Release};

/// The variable that replaces [`UPSTREAM`], for a mirror.
pub const UPSTREAM_VARIABLE: &str = "KUBESMITH_UPSTREAM";
/// The address under which each tag of Kubernetes has its source tree.
pub const UPSTREAM: &str = "https://raw.githubusercontent.com/kubernetes/kubernetes";
/// The variable that moves the [`cache_dir`].
pub const CACHE_VARIABLE: &str = "KUBESMITH_CACHE";

/// A spec as upstream serves it.
pub struct Download {
    /// Its address, without the user and password that a mirror may need.
    pub url: String,
    pub bytes: Vec<u8>,
    pub document: Document,
}

/// The spec of a release from the cache, else downloaded into it.
pub(super) fn cached(release: Release) -> Result<Document, Diagnostics> {
    // One folder to a mirror: what one of them served must not pass for another's.
    let mirror = format!("{:.12}", pins::sha256(upstream().as_bytes()));
    let name = format!("v{}.json", release.or_first_patch());
    let path = cache_dir().map(|cache| cache.join("specs").join(mirror).join(name));
    if let Some(document) = path.as_deref().and_then(|path| super::read_one(path).ok())
        && landmarks::verify(&document, release.version).is_ok()
    {
        return Ok(document);
    }
    let pinned: Vec<String> = pins::embedded()?
        .iter()
        .map(|pin| pin.release.to_string())
        .collect();
    let ways_out = format!(
        "these need no download:\n\
         --kubernetes V   with a release that is built in: {}\n\
         --spec FILE      with api/openapi-spec/swagger.json of the Kubernetes repository\n\
         --from-cluster   with a cluster of that release\n\
         or set {UPSTREAM_VARIABLE} to a mirror",
        pinned.join(", ")
    );
    let download = download(&upstream(), release, &ways_out)?;
    if let Some(Err(error)) = path.map(|path| store(&path, &download.bytes)) {
        eprintln!("warning: the download was not cached: {error}");
    }
    Ok(download.document)
}

/// Downloads the spec of a release, or of its first patch if it names none. `ways_out` is the hint
/// for when that fails.
pub fn download(upstream: &str, release: Release, ways_out: &str) -> Result<Download, Diagnostics> {
    let release = release.or_first_patch();
    let request_url = format!("{upstream}/v{release}/api/openapi-spec/swagger.json");
    let url = without_login(&request_url);
    let failed = |why: &str| {
        let cause = format!("cannot download Kubernetes {release} from {url}: {why}");
        Diagnostics::error(cause, ways_out)
    };
    eprintln!("Downloading the spec of Kubernetes {release}");
    let bytes = http::get(&request_url).map_err(|error| match error {
        ureq::Error::StatusCode(404) => failed("there is no such release (HTTP 404)"),
        error => failed(&error.to_string()),
    })?;
    // A captive portal answers 200 too, and its page must not be cached as a spec.
    let document = super::parse_one(&url, &bytes)
        .map_err(|_| failed("the answer is not a spec of Kubernetes"))?;
    landmarks::verify(&document, release.version)
        .map_err(|instead| failed(&format!("the answer is {instead}")))?;
    Ok(Download {
        url,
        bytes,
        document,
    })
}

/// The folder for what is downloaded: `kubesmith` in the user's cache, unless it was moved.
pub fn cache_dir() -> Option<PathBuf> {
    folder_in(CACHE_VARIABLE).or_else(|| Some(dirs::cache_dir()?.join("kubesmith")))
}

/// [`UPSTREAM`], or the mirror that the environment names.
pub fn upstream() -> String {
    let url = address_in(UPSTREAM_VARIABLE).unwrap_or_else(|| UPSTREAM.to_owned());
    url.trim_end_matches('/').to_owned()
}

/// The address in an environment variable. An empty one counts as not set.
pub(crate) fn address_in(variable: &str) -> Option<String> {
    env::var(variable).ok().filter(|url| !url.is_empty())
}

/// As [`address_in`], for a path.
pub(crate) fn folder_in(variable: &str) -> Option<PathBuf> {
    let folder = env::var_os(variable)?;
    (!folder.is_empty()).then(|| folder.into())
}

/// The address without any user and password in it.
pub(crate) fn without_login(url: &str) -> String {
    // A password may hold anything, and so keep the address from parsing.
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, rest))) => format!("{scheme}://{rest}"),
        (None, Some((_, rest))) => rest.to_owned(),
        (_, None) => url.to_owned(),
    }
}

/// Writes a file whole or not at all.
pub fn store(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike a plain temporary file, this one gets the usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_spelling_of_a_password_is_shown() {
        for login in ["ci:secret", "ci:ab/cd", "ci:a#b?c^d@e"] {
            let shown = super::without_login(&format!("https://{login}@mirror/k8s"));
            assert_eq!(shown, "https://mirror/k8s");
        }
    }
}
