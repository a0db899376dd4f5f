//! From a corpus to sparse counts: adjective-noun pairs, coordinations and windows.

mod documents;
mod indexed;
mod pairs;
mod relations;
mod windows;

pub use documents::by_document;
pub use indexed::Place;
pub use pairs::{Pairs, WordPairs};
pub use relations::Relation;
pub use windows::{MAX_WINDOW, Nearby, WindowCounts, Windows};
