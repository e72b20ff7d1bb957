//! The one table of compression and archive formats, and the codecs of those that we read and write.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

use flate2::bufread::GzDecoder;

/// A compression or archive format.
pub struct Packing {
    pub name: &'static str,
    extension: &'static str,
    /// `None` if it is only recognised, to tell users what they have.
    pub compression: Option<Compression>,
    has_signature: fn(&mut StartsWith<'_>) -> bool,
}

/// Tells whether the data starts with these bytes.
type StartsWith<'a> = dyn FnMut(&[u8]) -> bool + 'a;

static PACKINGS: [Packing; 8] = [
    packing("gzip", "gz", Some(Compression::Gzip), |starts| starts(b"\x1f\x8b")),
    packing("zstd", "zst", Some(Compression::Zstd), |starts| {
        // The first frame may be one of the sixteen skippable kinds.
        starts(b"\x28\xb5\x2f\xfd") || (0x50..=0x5f).any(|kind| starts(&[kind, 0x2a, 0x4d, 0x18]))
    }),
    packing("bzip2", "bz2", None, |starts| (b'1'..=b'9').any(|level| starts(&[b'B', b'Z', b'h', level]))),
    packing("zip", "zip", None, |starts| starts(b"PK\x03\x04") || starts(b"PK\x05\x06")),
    packing("xz", "xz", None, |starts| starts(b"\xfd7zXZ\0")),
    packing("7z", "7z", None, |starts| starts(b"7z\xbc\xaf\x27\x1c")),
    packing("lz4", "lz4", None, |starts| starts(b"\x04\x22\x4d\x18")),
    packing("rar", "rar", None, |starts| starts(b"Rar!\x1a\x07")),
];

const fn packing(
    name: &'static str,
    extension: &'static str,
    compression: Option<Compression>,
    has_signature: fn(&mut StartsWith<'_>) -> bool,
) -> Packing {
    Packing { name, extension, compression, has_signature }
}

impl Packing {
    pub fn of_data(mut starts_with: impl FnMut(&[u8]) -> bool) -> Option<&'static Self> {
        PACKINGS.iter().find(|packing| (packing.has_signature)(&mut starts_with))
    }

    pub fn of_file_name(name: &str) -> Option<&'static Self> {
        let (_, extension) = name.rsplit_once('.')?;
        PACKINGS.iter().find(|packing| packing.extension.eq_ignore_ascii_case(extension))
    }

    pub fn unpack<'a>(&self, packed: impl BufRead + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
        let name = self.name;
        match self.compression {
            Some(Compression::Gzip) => {
                Ok(Box::new(Unpacker { name, decoder: GzipMembers(Some(GzDecoder::new(packed))) }))
            }
            #[cfg(feature = "zstd")]
            Some(Compression::Zstd) => {
                let mut decoder = zstd::Decoder::with_buffer(packed)?;
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Ok(Box::new(Unpacker { name, decoder }))
            }
            _ if name == "zip" => Err(io::Error::other(
                "it is a zip archive, an Excel workbook or a NumPy .npz file; unzip it, save it as CSV, or load it in Python and use the `xojudge` package",
            )),
            _ => {
                Err(io::Error::other(format!("it is packed with {name}; unpack it, or pipe it in unpacked")))
            }
        }
    }
}

/// Gzip members one after another. Zeros after a member are padding, as on a tape or a block device.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let rest = member.get_mut();
            let (waiting, zeros) = rest
                .fill_buf()
                .map(|bytes| (bytes.len(), bytes.iter().take_while(|&&byte| byte == 0).count()))?;
            rest.consume(zeros);
            if zeros == 0 {
                self.0 =
                    self.0.take().filter(|_| waiting > 0).map(|ended| GzDecoder::new(ended.into_inner()));
            }
        }
        Ok(0)
    }
}

/// A decoder whose errors say what they mean for the user.
struct Unpacker<D> {
    name: &'static str,
    decoder: D,
}

impl<D: Read> Read for Unpacker<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let name = self.name;
        self.decoder.read(buffer).map_err(|cause| match cause.raw_os_error() {
            Some(_) => cause,
            // zstd's errors come only as text.
            None if cause.to_string().contains("memory") => io::Error::new(
                io::ErrorKind::OutOfMemory,
                format!("there is not enough memory for the {name} stream's window; pack it again without --long"),
            ),
            None => io::Error::new(
                io::ErrorKind::InvalidData,
                format!("the {name} stream is damaged or cut off ({cause}), so results already printed may be wrong"),
            ),
        })
    }
}

pub type Compressed<'a> = io::Result<Cow<'a, [u8]>>;

#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    /// `bytes` as a member or frame of its own. Decoders read any number of them as one stream.
    pub fn pack(self, bytes: &[u8]) -> Compressed<'_> {
        match self {
            Self::None => Ok(bytes.into()),
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(3));
                encoder.write_all(bytes)?;
                Ok(encoder.finish()?.into())
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Ok(encoder.compress(bytes)?.into())
            }
            #[cfg(not(feature = "zstd"))]
            Self::Zstd => Err(io::Error::other("this build has no zstd; use a name that ends in .gz")),
        }
    }
}
