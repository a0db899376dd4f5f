//! Numbers in as few bytes as they need: seven bits to a byte, lowest first.

pub(crate) fn write(mut value: u32, bytes: &mut Vec<u8>) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

#[inline]
pub(crate) fn read(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0;
    for shift in (0..32).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

pub(crate) fn write_counted(part: &[u8], bytes: &mut Vec<u8>) {
    write(part.len() as u32, bytes);
    bytes.extend_from_slice(part);
}

/// Bytes that follow their length.
#[inline]
pub(crate) fn counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = read(bytes)?;
    bytes.split_off(..length)
}
