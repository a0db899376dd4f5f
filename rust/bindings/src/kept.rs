//! Checking a file of kept results.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use pyo3::prelude::*;

/// The checksum of a file from a byte on. It is read, not mapped, and so takes no memory.
#[pyfunction]
pub fn crc32_from(py: Python, path: PathBuf, start: u64) -> io::Result<u32> {
    py.detach(|| {
        let (mut file, mut checksum) = (File::open(path)?, crc32fast::Hasher::new());
        file.seek(SeekFrom::Start(start))?;
        let mut buffer = vec![0; 1 << 18];
        while let length @ 1.. = file.read(&mut buffer)? {
            checksum.update(&buffer[..length]);
        }
        Ok(checksum.finalize())
    })
}
