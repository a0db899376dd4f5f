//! gzip, bzip2, xz and zstd, told by their first bytes.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

/// The largest window of `zstd --long`, in bits.
const ZSTD_WINDOW: u32 = if usize::BITS < 64 { 30 } else { 31 };

pub(super) fn decompress(file: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let mut file = BufReader::with_capacity(1 << 16, file);
    Ok(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(Members::new(file, GzDecoder::new, GzDecoder::into_inner)),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
            Box::new(Members::new(file, BzDecoder::new, BzDecoder::into_inner))
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(file))
        }
        // The second is a skippable frame, with which `pzstd` begins.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let mut decoder = zstd::Decoder::with_buffer(file)?;
            decoder.window_log_max(ZSTD_WINDOW)?;
            Box::new(decoder)
        }
        _ => Box::new(file),
    })
}

/// Compressed streams one after another, with the zeros that pad them to a block passed over.
struct Members<File, Decoder> {
    current: Option<Decoder>,
    open: fn(File) -> Decoder,
    close: fn(Decoder) -> File,
}

impl<File, Decoder> Members<File, Decoder> {
    fn new(file: File, open: fn(File) -> Decoder, close: fn(Decoder) -> File) -> Self {
        Self { current: Some(open(file)), open, close }
    }
}

impl<File: BufRead, Decoder: Read> Read for Members<File, Decoder> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.current {
            let read = decoder.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let mut file = (self.close)(self.current.take().expect("just read from"));
            if skip_zeros(&mut file)? {
                self.current = Some((self.open)(file));
            }
        }
        Ok(0)
    }
}

/// Whether anything follows them.
fn skip_zeros(file: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = file.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => file.consume(zeros),
        }
    }
}
