//! From documents to models, schemas and code.

#[path = "../common/mod.rs"]
mod common;
mod composition;
mod crds;
mod documents;
mod pinned;
