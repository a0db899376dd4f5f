#![doc = include_str!("../README.md")]
#![deny(missing_docs)]

pub mod annotate;
mod checksum;
pub mod count;
mod error;
pub mod index;
mod interner;
mod lanes;
pub mod language;
mod models;
mod ordering;
mod random;
pub mod read;
mod runtime;
mod sparse;
mod tagsets;
mod token;
mod varint;
mod word_map;

pub use checksum::crc32_from;
pub use error::{Error, Result};
pub use language::Profile;
pub use models::{bicluster, dense, jaccard, lda, lsc};
pub use ordering::ranks;
pub use runtime::{Progress, Runtime, Vectors};
pub use sparse::{Matrix, Pattern};
pub use tagsets::TagSet;
pub use token::{Fields, Pos, Tag};
