//! A table's own text, with a verdict inserted at the end of each game's record.

use crate::batch::{Batch, Store};
use crate::output::{Buffer, Padded};
use crate::search::Flags;

/// A stretch of text up to this long is copied at this width, which needs no loop.
const SHORT: usize = 64;

/// Copies the batch's text up to its last game. `make_room` may empty `out`, once it holds `limit` bytes.
pub fn write_appended<E>(
    batch: &Batch<'_>,
    out: &mut Buffer,
    limit: usize,
    mut make_room: impl FnMut(&mut Buffer) -> Result<(), E>,
) -> Result<(), E> {
    let (Store::Planes(boards, _), text) = (batch.store, batch.text) else { return Ok(()) };
    let mut copy = |text: &[u8], out: &mut Buffer| {
        text.chunks(limit).try_for_each(|piece| {
            out.push(piece);
            make_room(out)
        })
    };
    let column = |value: &str| Padded::<16>::EMPTY.and(&[boards.separator]).and(value.as_bytes());
    let verdicts = Flags::VERDICTS.map(|verdict| column(verdict.name()));

    let mut copied = 0;
    if let Some(end) = boards.header_end {
        copy(&text[..end], out)?;
        out.push([&[boards.separator], &b"verdict"[..]].concat());
        copied = end;
    }
    for (record, flags) in boards.records[..batch.len].iter().zip(&boards.flags) {
        let end = record.end as usize;
        match text[copied..].first_chunk::<SHORT>() {
            Some(window) if end - copied <= SHORT && out.len() < limit => {
                *out.spare_array() = *window;
                out.advance(end - copied);
            }
            _ => copy(&text[copied..end], out)?,
        }
        let length = verdicts[flags.index()].write(out.spare_array::<16>(), 0);
        out.advance(length);
        copied = end;
    }
    let end = boards.records.get(batch.len).map_or(text.len(), |left_out| left_out.start as usize);
    copy(&text[copied..end], out)?;
    if text[..end].last().is_some_and(|&last| last != b'\n') {
        out.push("\n");
    }
    Ok(())
}
