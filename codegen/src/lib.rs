pub mod diagnostic;
pub mod input;
pub mod problem;
pub mod tree;
pub mod version;
