//! Frames out of a byte stream that may split them, join them or carry noise.

use std::time::{Duration, Instant};

use domain::Result;

use crate::BytePort;

/// A pause this long is not inside a frame, even through a USB bridge.
pub(super) const QUIET: Duration = Duration::from_millis(30);

/// What the bytes at the start of a buffer are. No protocol here escapes its start byte, so only length tells.
pub(super) enum Parsed<F> {
    Frame(F, usize),
    Partial,
    Noise,
}

pub(super) struct Line<P, F> {
    pub port: P,
    parse: fn(&[u8]) -> Parsed<F>,
    buffer: Vec<u8>,
}

impl<P: BytePort, F> Line<P, F> {
    pub fn new(port: P, parse: fn(&[u8]) -> Parsed<F>) -> Self {
        Self { port, parse, buffer: Vec::new() }
    }

    /// The next frame, or none if `patience` runs out first.
    pub fn next(&mut self, patience: Duration) -> Result<Option<F>> {
        let deadline = Instant::now() + patience;
        loop {
            if let Some(frame) = self.take(false) {
                return Ok(Some(frame));
            }
            let left = deadline.saturating_duration_since(Instant::now());
            let heard = self.port.receive(&mut self.buffer, left.min(QUIET))?;
            let frame = self.take(!heard);
            if frame.is_some() || left.is_zero() || (!heard && left <= QUIET) {
                return Ok(frame);
            }
        }
    }

    /// Noise that looks like the start of a long frame hides what follows, so a quiet line lets the search pass it.
    fn take(&mut self, quiet: bool) -> Option<F> {
        let mut keep_from = None;
        for start in 0..self.buffer.len() {
            match (self.parse)(&self.buffer[start..]) {
                Parsed::Frame(frame, length) => {
                    self.buffer.drain(..start + length);
                    return Some(frame);
                }
                Parsed::Partial if quiet => drop(keep_from.get_or_insert(start)),
                Parsed::Partial => {
                    keep_from = Some(start);
                    break;
                }
                Parsed::Noise => {}
            }
        }
        self.buffer.drain(..keep_from.unwrap_or(self.buffer.len()));
        None
    }

    /// Takes every frame that has already arrived, so that none is mistaken for the answer to the next command.
    pub fn drain(&mut self) -> Result<Vec<F>> {
        self.port.receive(&mut self.buffer, Duration::ZERO)?;
        let frames = std::iter::from_fn(|| self.take(true)).collect();
        self.buffer.clear();
        Ok(frames)
    }

    /// The first frame that `wanted` accepts. Others are dropped, and do not prolong the wait.
    pub fn wait_for(&mut self, patience: Duration, mut wanted: impl FnMut(&F) -> bool) -> Result<Option<F>> {
        let deadline = Instant::now() + patience;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.next(left)? {
                Some(frame) if !wanted(&frame) => {}
                found => return Ok(found),
            }
        }
        Ok(None)
    }
}
