//! From a corpus to sparse counts: adjective-noun pairs, coordinations and windows.

mod indexed;
mod pairs;
mod relations;
mod spans;
mod windows;

pub use indexed::Place;
pub use pairs::{Pairs, WordPairs};
pub use relations::Relation;
pub use spans::by_span;
pub use windows::{MAX_WINDOW, Nearby, WindowCounts, Windows};
