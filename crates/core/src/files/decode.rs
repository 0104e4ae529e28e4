//! Turns cases saved by Windows (a BOM, UTF-16, CRLF) into UTF-8 with LF.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::blob::Blob;
use crate::error::{OnFile, Result};
use crate::model::Conversion;

#[derive(Clone, Debug, Default)]
pub struct Decoded {
    pub blob: Blob,
    /// What was converted; `None` when `blob` is the file, byte for byte.
    pub from: Option<Conversion>,
}

impl Decoded {
    pub fn open(path: &Path, raw: bool) -> Result<Self> {
        let blob = Blob::open(path).reading(path)?;
        if raw { Ok(blob.into()) } else { Ok(decode(blob)?) }
    }
}

impl From<Blob> for Decoded {
    fn from(blob: Blob) -> Self {
        Self { blob, from: None }
    }
}

pub fn decode(blob: Blob) -> io::Result<Decoded> {
    let from = match blob.head(3)?.as_slice() {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Conversion::Utf16,
        [0xef, 0xbb, 0xbf] => Conversion::ByteOrderMark,
        _ if has_crlf(&blob)? && !is_binary(&blob)? => Conversion::Crlf,
        _ => return Ok(blob.into()),
    };
    let utf8 = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(blob);
    let blob = Blob::collect(LfOnly(BufReader::with_capacity(1 << 16, utf8)))?;
    Ok(Decoded { blob, from: Some(from) })
}

fn has_crlf(blob: &Blob) -> io::Result<bool> {
    let mut found = false;
    let mut after_cr = false;
    blob.scan(|piece| {
        found = (after_cr && piece.starts_with(b"\n"))
            || memchr::memchr_iter(b'\r', piece).any(|at| piece.get(at + 1) == Some(&b'\n'));
        after_cr = piece.ends_with(b"\r");
        Ok(!found)
    })?;
    Ok(found)
}

fn is_binary(blob: &Blob) -> io::Result<bool> {
    let mut found = false;
    blob.scan(|piece| {
        found = piece.contains(&0);
        Ok(!found)
    })?;
    Ok(found)
}

/// Drops each CR that comes before an LF.
struct LfOnly<R>(R);

impl<R: BufRead> Read for LfOnly<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < out.len() {
            let piece = self.0.fill_buf()?;
            let piece = &piece[..piece.len().min(out.len() - filled)];
            if piece.is_empty() {
                break;
            }
            let cr = memchr::memchr(b'\r', piece);
            let n = cr.map_or(piece.len(), |at| at + 1);
            out[filled..filled + n].copy_from_slice(&piece[..n]);
            self.0.consume(n);
            filled += n - usize::from(cr.is_some() && self.0.fill_buf()?.starts_with(b"\n"));
        }
        Ok(filled)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn binary_data_keeps_the_bytes_that_look_like_a_line_end() {
        let numbers: Vec<_> = [7, 0x0a0d].into_iter().flat_map(i32::to_le_bytes).collect();
        assert_eq!(decode(numbers.clone().into()).unwrap().blob.to_vec().unwrap(), numbers);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn every_windows_form_decodes_to_the_clean_text(text in "[a é😀\n]{0,20}") {
            let windows = text.replace('\n', "\r\n");
            let marked = format!("\u{feff}{windows}");
            let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
            for saved in [windows.clone().into_bytes(), marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                prop_assert_eq!(decode(saved.into()).unwrap().blob.to_vec().unwrap(), text.as_bytes());
            }
        }

        #[test]
        fn only_a_cr_before_lf_goes_whatever_the_buffer(text in "[a\r\n]{0,20}", size in 1..5usize) {
            let mut read = String::new();
            LfOnly(BufReader::with_capacity(size, text.as_bytes())).read_to_string(&mut read).unwrap();
            prop_assert_eq!(read, text.replace("\r\n", "\n"));
        }
    }
}
