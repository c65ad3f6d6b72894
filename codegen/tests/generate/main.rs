//! From documents to models, schemas and code.

#[path = "../common/mod.rs"]
mod common;
mod composition;
mod crds;
mod documents;
mod flaws;
mod names;
mod pinned;
