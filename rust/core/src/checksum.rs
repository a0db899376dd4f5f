//! The checksum of a file that may be large.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use crate::{Error, Progress, Result};

/// The CRC-32 of a file from a byte on. It is read, not mapped, and so takes no memory.
pub fn crc32_from(path: &Path, start: u64, progress: &Progress) -> Result<u32> {
    let mut file = File::open(path).map_err(Error::io(path))?;
    file.seek(SeekFrom::Start(start)).map_err(Error::io(path))?;
    let (mut checksum, mut buffer) = (crc32fast::Hasher::new(), vec![0; 1 << 18]);
    while let length @ 1.. = file.read(&mut buffer).map_err(Error::io(path))? {
        checksum.update(&buffer[..length]);
        progress.check()?;
    }
    Ok(checksum.finalize())
}
