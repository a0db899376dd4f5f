//! A file inside a ZIP or tar archive, read where it lies.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use serde::Deserialize;

/// What an archive's directory says of one of its files.
#[derive(Clone, Debug, Deserialize)]
pub struct Member {
    /// Where its bytes start in the archive.
    pub offset: u64,
    /// How many they are, once inflated.
    pub size: u64,
    /// Whether the archive holds them deflated.
    pub is_deflated: bool,
    /// Their CRC-32, if the archive has one.
    pub checksum: Option<u32>,
}

impl Member {
    pub(super) fn open(&self, mut archive: File) -> io::Result<Box<dyn Read + Send>> {
        archive.seek(SeekFrom::Start(self.offset))?;
        let bytes: Box<dyn Read + Send> = match self.is_deflated {
            true => Box::new(DeflateDecoder::new(archive)),
            false => Box::new(archive),
        };
        Ok(Box::new(Checked(CrcReader::new(bytes.take(self.size)), self.checksum)))
    }
}

/// Fails at its end unless it has had all the bytes that were promised.
struct Checked<R>(CrcReader<io::Take<R>>, Option<u32>);

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        let is_whole =
            || self.0.get_ref().limit() == 0 && self.1.is_none_or(|sum| sum == self.0.crc().sum());
        match read > 0 || buffer.is_empty() || is_whole() {
            true => Ok(read),
            false => Err(io::Error::other("it is not what its archive says")),
        }
    }
}
