//! The comparison itself.
//!
//! Equal bytes are skipped in bulk. Only where the two sides part is the mode asked whether it can
//! bring them together again, so matching output costs the same in every mode.

use std::io::{self, Read};

use super::cursor::{Cursor, Position};
use super::numbers::is_integer;
use super::rules::{Comparison, Spacing, TokenKind, is_blank, is_space};
use crate::files::Blob;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The first place that the rules do not forgive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    pub output: Position,
    pub answer: Position,
}

impl Difference {
    /// Its line from 0, if that is the same in the output and the answer.
    pub fn line(&self) -> Option<usize> {
        (self.output.newlines == self.answer.newlines).then_some(self.output.newlines as usize)
    }
}

pub fn compare(output: &Blob, answer: &Blob, rules: &Comparison) -> io::Result<Option<Difference>> {
    let cursor = |blob: &Blob| Cursor::new(blob.clone(), blob.len().min(1 << 17) as usize);
    let has_mark = rules.skips_mark && output.head(BYTE_ORDER_MARK.len() as _)? == BYTE_ORDER_MARK;
    let skipped = if has_mark { BYTE_ORDER_MARK.len() as u64 } else { 0 };
    let output = output.slice(skipped, u64::MAX);
    let answer = &match rules.single_token {
        Some(kind) => first_token_if(kind, answer)?,
        None => answer.clone(),
    };
    let Some(mut difference) = first_difference(cursor(&output), cursor(answer), rules)? else {
        return Ok(None);
    };
    if rules.unordered && tally(&output)? == tally(answer)? {
        return Ok(None);
    }
    difference.output.offset += skipped;
    difference.output.line_start += skipped;
    Ok(Some(difference))
}

/// `text` up to the end of its first token if that is of this `kind`, and else all of it.
fn first_token_if(kind: TokenKind, text: &Blob) -> io::Result<Blob> {
    let mut cursor = Cursor::new(text.clone(), 256);
    cursor.skip(is_space)?;
    let (token, length) = cursor.token()?;
    let fits = match kind {
        TokenKind::Integer => is_integer(token),
        TokenKind::YesOrNo => {
            token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no")
        }
    };
    cursor.advance(length);
    cursor.mark();
    Ok(if fits { text.slice(0, cursor.marked().offset) } else { text.clone() })
}

/// The sum of the tokens' hashes, which is the same in any order and needs no memory.
fn tally(text: &Blob) -> io::Result<u128> {
    let mut sum = 0u128;
    let mut token = blake3::Hasher::new();
    let mut close = |token: &mut blake3::Hasher| {
        if token.count() > 0 {
            let mut hash = [0; 16];
            token.finalize_xof().fill(&mut hash);
            sum = sum.wrapping_add(u128::from_le_bytes(hash));
            token.reset();
        }
    };
    text.scan(|piece| {
        for (index, part) in piece.split(|byte| is_space(*byte)).enumerate() {
            if index > 0 {
                close(&mut token);
            }
            token.update(part);
        }
        Ok(true)
    })?;
    close(&mut token);
    Ok(sum)
}

pub(super) fn first_difference<R: Read>(
    output: Cursor<R>,
    answer: Cursor<R>,
    rules: &Comparison,
) -> io::Result<Option<Difference>> {
    let mut pair = Pair { output, answer, rules };
    loop {
        if !pair.skip_common()? {
            return Ok(None);
        }
        pair.mark();
        if !pair.reconcile()? {
            return Ok(Some(Difference {
                output: pair.output.marked(),
                answer: pair.answer.marked(),
            }));
        }
    }
}

struct Pair<'a, R> {
    output: Cursor<R>,
    answer: Cursor<R>,
    rules: &'a Comparison,
}

impl<R: Read> Pair<'_, R> {
    fn mark(&mut self) {
        self.output.mark();
        self.answer.mark();
    }

    /// Moves past what both sides share, and says whether anything is left.
    fn skip_common(&mut self) -> io::Result<bool> {
        loop {
            let output = self.output.ahead(1)?;
            let answer = self.answer.ahead(1)?;
            let both = output.len().min(answer.len());
            let any = !output.is_empty() || !answer.is_empty();
            let common = common_prefix(&output[..both], &answer[..both], self.rules.ignore_case);
            self.output.advance(common);
            self.answer.advance(common);
            if common < both || both == 0 {
                return Ok(any);
            }
        }
    }

    /// Moves past a difference that the rules forgive. At least one side advances.
    fn reconcile(&mut self) -> io::Result<bool> {
        let is_token = |byte: Option<u8>| byte.is_some_and(|byte| !is_space(byte));
        let next = [self.output.peek()?, self.answer.peek()?].map(is_token);
        let inside_token = is_token(self.output.previous()) && is_token(self.answer.previous());
        if next == [true, true] || (inside_token && next != [false, false]) {
            return self.skip_close_numbers();
        }
        match self.rules.spacing {
            Spacing::Exact => Ok(false),
            Spacing::Strict => self.skip_line_ends(),
            Spacing::Verbatim => self.skip_line_ends_or_last_lines(),
            Spacing::Lines => self.skip_trailing_blanks(),
            Spacing::Words => {
                let skipped = self.output.skip(is_blank)? | self.answer.skip(is_blank)?;
                let both_go_on = is_token(self.output.peek()?) && is_token(self.answer.peek()?);
                if both_go_on { Ok(skipped) } else { self.skip_trailing_blanks() }
            }
            Spacing::Tokens => {
                self.output.skip(is_space)?;
                self.answer.skip(is_space)?;
                self.mark();
                Ok(self.output.peek()?.is_some() == self.answer.peek()?.is_some())
            }
        }
    }

    fn skip_close_numbers(&mut self) -> io::Result<bool> {
        let Some(tolerance) = self.rules.tolerance else { return Ok(false) };
        let ((output, output_left), (answer, answer_left)) =
            (self.output.token()?, self.answer.token()?);
        let close = tolerance.accepts(output, answer);
        self.output.advance(output_left);
        self.answer.advance(answer_left);
        Ok(close)
    }

    /// Both sides must be at the end of a line: LF, CRLF, or the end of a last line without one.
    fn skip_line_ends(&mut self) -> io::Result<bool> {
        let line_end = |side: &mut Cursor<R>| -> io::Result<Option<usize>> {
            let previous = side.previous();
            Ok(match side.ahead(2)? {
                [b'\r', b'\n', ..] => Some(2),
                // After a CR that both sides share, this LF would make that CR a line end on one side only.
                [b'\n', ..] if previous != Some(b'\r') => Some(1),
                [] if previous != Some(b'\n') => Some(0),
                _ => None,
            })
        };
        let (Some(output), Some(answer)) =
            (line_end(&mut self.output)?, line_end(&mut self.answer)?)
        else {
            return Ok(false);
        };
        self.output.advance(output);
        self.answer.advance(answer);
        Ok(output.min(answer) > 0
            || (self.output.peek()?.is_none() && self.answer.peek()?.is_none()))
    }

    fn skip_line_ends_or_last_lines(&mut self) -> io::Result<bool> {
        let is_line_end = |byte| byte == b'\r' || byte == b'\n';
        if self.output.peek()?.is_none() {
            self.answer.skip(is_line_end)?;
            return Ok(self.answer.peek()?.is_none());
        }
        if self.answer.peek()?.is_none() {
            let is_mid_line = self.answer.previous().is_some_and(|byte| byte != b'\n');
            if is_mid_line && !self.output.peek()?.is_some_and(is_line_end) {
                return Ok(false);
            }
            self.output.skip(is_space)?;
            return Ok(self.output.peek()?.is_none());
        }
        self.skip_line_ends()
    }

    fn skip_trailing_blanks(&mut self) -> io::Result<bool> {
        self.output.skip(is_blank)?;
        self.answer.skip(is_blank)?;
        let rest = match (self.output.peek()?, self.answer.peek()?) {
            (Some(b'\n'), Some(b'\n')) => return Ok(true),
            (None, _) => &mut self.answer,
            (_, None) => &mut self.output,
            _ => return Ok(false),
        };
        rest.skip(is_space)?;
        Ok(rest.peek()?.is_none())
    }
}

fn common_prefix(a: &[u8], b: &[u8], ignore_case: bool) -> usize {
    const BLOCK: usize = 256;
    let same = |(a, b): &(&u8, &u8)| a == b || (ignore_case && a.eq_ignore_ascii_case(b));
    let mut done = 0;
    loop {
        let walked = a[done..].iter().zip(&b[done..]).take(BLOCK).take_while(same).count();
        done += walked;
        if walked < BLOCK {
            return done;
        }
        let blocks = a[done..].chunks_exact(BLOCK).zip(b[done..].chunks_exact(BLOCK));
        done += BLOCK * blocks.take_while(|(a, b)| a == b).count();
    }
}
