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

/// So many tokens, and what is known of each, stay in the processor's cache.
const RUN_TOKENS: usize = 1 << 14;
