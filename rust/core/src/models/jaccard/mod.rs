//! Jaccard distances between the rows of a binary matrix, with no n x n table.
//!
//! Each query row is compared with all rows at once. Rare columns go through an inverted index,
//! at a cost of their size; frequent ones through bitsets, at a cost of n / 512 vector steps.
//! Partners are ordered by distance and then by row, so threads change nothing.
//!
//! ```
//! use wortfeld::{Pattern, Runtime, jaccard::Search};
//!
//! let rows = Pattern::from_rows([[0, 1, 2], [0, 1, 3], [4, 5, 6]], 7)?;
//! let partners = Search::default().among(&rows, &Runtime::new(0)?)?;
//! assert_eq!((partners[0].row, partners[0].distance), (1, 0.5));
//! assert!(!partners[2].exists());
//! # Ok::<(), wortfeld::Error>(())
//! ```

mod bitsets;
mod cohesion;
mod nearest;
mod overlaps;
mod ranking;

pub use cohesion::mean_similarity;
pub use nearest::{Partner, Search};
pub use overlaps::Kernel;
