use std::cell::Cell;
use std::io::{self, Read};

use crate::limits::{UNPACKED_ANYWAY, UNPACKED_RATIO};

/// Counts all that one file unpacks to. The sizes that an archive declares are not believed.
pub struct Meter {
    limit: u64,
    used: Cell<u64>,
}

impl Meter {
    pub fn for_packed(bytes: usize) -> Self {
        Self { limit: UNPACKED_ANYWAY.max(UNPACKED_RATIO * bytes as u64), used: Cell::new(0) }
    }

    pub fn count(&self, bytes: usize) -> io::Result<()> {
        self.used.update(|used| used + bytes as u64);
        if self.used.get() <= self.limit {
            return Ok(());
        }
        Err(io::Error::other(format!("it unpacks to over {} MB, the limit for its size", self.limit >> 20)))
    }

    pub fn counting(&self, stream: impl Read) -> impl Read {
        Counting { meter: self, stream }
    }
}

struct Counting<'m, R> {
    meter: &'m Meter,
    stream: R,
}

impl<R: Read> Read for Counting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.stream.read(buffer)?;
        self.meter.count(bytes).map(|()| bytes)
    }
}
