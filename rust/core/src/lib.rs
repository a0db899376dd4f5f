#![doc = include_str!("../README.md")]
#![deny(missing_docs)]

pub mod annotate;
pub mod bicluster;
pub mod count;
pub mod dense;
mod error;
pub mod index;
mod interner;
pub mod jaccard;
mod lanes;
pub mod lda;
pub mod lsc;
mod random;
pub mod read;
mod runtime;
mod sparse;
mod tagsets;
mod token;

pub use error::{Error, Result};
pub use runtime::{Progress, Runtime, Vectors};
pub use sparse::{Matrix, Pattern};
pub use tagsets::TagSet;
pub use token::{Language, Pos, Tag};
