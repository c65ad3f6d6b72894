//! From documents to models, schemas and code.

mod composition;
mod crds;
mod documents;
mod pinned;

use std::sync::LazyLock;

use kubesmith::input::Source;
use kubesmith::lower;
use kubesmith::model::Model;

/// The newest pinned release.
static BUILT_IN: LazyLock<Model> = LazyLock::new(|| {
    lower::kubernetes(&Source::newest().unwrap().load().unwrap().document.value).unwrap()
});
