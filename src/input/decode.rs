//! Compression, encodings and line ends, each recognised by content.

use std::io::{self, Read};

use memchr::memchr2;

use super::{ByteStream, MAX_LINE, Peek};
use crate::codec::Packing;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How much a decoder reads at once. A smaller intake would cut its output into small blocks.
pub const INTAKE: usize = 256 << 10;

/// The compression or archive format that the stream starts with.
pub fn packing(start: &mut Peek<'_>) -> Option<&'static Packing> {
    Packing::of_data(|signature| start.starts_with(signature))
}

pub fn is_utf16(start: &mut Peek<'_>) -> bool {
    start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff")
}

pub fn utf16<'a>(encoded: Peek<'a>) -> ByteStream<'a> {
    let reader = encoding_rs_io::DecodeReaderBytesBuilder::new().build_with_buffer(encoded, vec![0; INTAKE]);
    Box::new(reader.expect("the buffer is longer than one character"))
}

pub fn first_line_ends_in_cr(start: &mut Peek<'_>) -> bool {
    let end = start.find(0, MAX_LINE + 1, |text| memchr2(b'\r', b'\n', text));
    let Some(end) = end.filter(|&end| start.held()[end] == b'\r') else { return false };
    let next = start.find(end, end + MAX_LINE, |text| text.iter().position(|&byte| byte != b'\r'));
    next.is_none_or(|next| start.held()[next] != b'\n')
}

pub fn cr_to_lf<'a>(reader: Peek<'a>) -> ByteStream<'a> {
    Box::new(CrToLf { reader, after_cr: false })
}

struct CrToLf<'a> {
    reader: Peek<'a>,
    after_cr: bool,
}

impl Read for CrToLf<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.reader.read(buffer)?;
            let mut kept = 0;
            for at in 0..length {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                // A CRLF further down is still one line end.
                kept += usize::from(!(self.after_cr && byte == b'\n'));
                self.after_cr = byte == b'\r';
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}
