//! The kernels, which know matrices and no words.

pub mod bicluster;
pub mod dense;
pub mod jaccard;
pub mod lda;
pub mod lsc;
