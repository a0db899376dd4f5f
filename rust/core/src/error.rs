//! What can go wrong, worded for the person who has to fix it.

use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a job did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("interrupted")]
    Interrupted,
    /// A setting or a matrix is unusable.
    #[error("{0}")]
    Invalid(String),
    /// An input file is malformed.
    #[error("{file}, line {line}: {cause}")]
    Input {
        /// The file as the user named it.
        file: String,
        /// Counted from 1.
        line: u64,
        /// What is wrong, and the remedy.
        cause: String,
    },
    /// A saved index cannot be used.
    #[error("{path}: {cause}")]
    Index {
        /// The index's folder.
        path: PathBuf,
        /// What is wrong, and the remedy.
        cause: String,
    },
    /// The operating system refused to read or write.
    #[error("{path}: {source}")]
    Io {
        /// The file concerned.
        path: PathBuf,
        /// The system's own error.
        source: std::io::Error,
    },
}

impl Error {
    /// An adapter for `map_err` that attaches the path.
    pub(crate) fn io(path: &Path) -> impl Fn(std::io::Error) -> Self {
        |source| Self::Io { path: path.to_owned(), source }
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// The most cells that a dense table sized by a user's setting may have: 2 GiB of `f32`.
const MAX_CELLS: usize = 1 << 29;

/// Refuses a `rows` x `columns` table that would exhaust memory, before it is allocated.
pub(crate) fn require_room(rows: usize, columns: usize, what: &str) -> Result<()> {
    require!(
        rows.saturating_mul(columns) <= MAX_CELLS,
        "{columns} {what} for {rows} words exceed the limit of {MAX_CELLS} cells; ask for fewer"
    );
    Ok(())
}
