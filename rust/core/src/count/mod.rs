//! From a corpus to sparse counts: adjective-noun pairs, coordinations and windows.

mod indexed;
mod pairs;
mod relations;
mod windows;

pub use pairs::{Pairs, WordPairs};
pub use relations::Relation;
pub use windows::{MAX_WINDOW, WindowCounts, Windows};
