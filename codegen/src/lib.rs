pub mod problem;
pub mod tree;
