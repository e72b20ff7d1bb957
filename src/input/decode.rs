//! Compression, encodings and line ends, each recognised by content.

use std::io::{self, BufReader, Read};

use memchr::memchr2;

use super::{ByteStream, MAX_LINE, Peek};

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What a decoder takes in at once. One read gives out what this holds, so it sets the block size.
const INTAKE: usize = 256 << 10;

const MAGIC: [(&[u8], &str); 8] = [
    (b"\x1f\x8b", "gzip"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"PK\x03\x04", "zip"),
    (b"PK\x05\x06", "zip"),
    (b"\xfd7zXZ\0", "xz"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"\x04\x22\x4d\x18", "lz4"),
    (b"Rar!\x1a\x07", "rar"),
];

/// The name of the compression or archive format that the stream starts with.
pub fn packing(start: &mut Peek<'_>) -> Option<&'static str> {
    if (0x50..=0x5f).any(|first| start.starts_with(&[first, 0x2a, 0x4d, 0x18])) {
        return Some("zstd"); // A skippable frame.
    }
    if (b'1'..=b'9').any(|level| start.starts_with(&[b'B', b'Z', b'h', level])) {
        return Some("bzip2");
    }
    MAGIC.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, name)| name)
}

pub fn unpack<'a>(packing: &'static str, packed: Peek<'a>) -> io::Result<ByteStream<'a>> {
    let packed = BufReader::with_capacity(INTAKE, packed);
    let decoder: ByteStream<'a> = match packing {
        "gzip" => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
        #[cfg(feature = "zstd")]
        "zstd" => {
            let mut decoder = zstd::Decoder::with_buffer(packed)?;
            decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
            Box::new(decoder)
        }
        "zip" => {
            return Err(io::Error::other("it is a zip archive or a workbook; unzip it, or save it as CSV"));
        }
        _ => {
            return Err(io::Error::other(format!(
                "it is packed with {packing}; unpack it, or pipe it in unpacked"
            )));
        }
    };
    Ok(Box::new(Unpacker { packing, decoder }))
}

/// A decoder whose errors say what they mean for the user.
struct Unpacker<'a> {
    packing: &'static str,
    decoder: ByteStream<'a>,
}

impl Read for Unpacker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|cause| match cause.raw_os_error() {
            Some(_) => cause,
            None => io::Error::new(
                io::ErrorKind::InvalidData,
                format!(
                    "the {} stream is damaged or cut off ({cause}), so results already printed may be wrong",
                    self.packing
                ),
            ),
        })
    }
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
