//! The terms of a segment's bodies or comments, which are half of its bytes, in about ten bits each.
//!
//! They are stored inverted, so that each hash is written once: the terms in order, and for each the
//! reports that have it, with their counts. Terms and reports are written as the gaps between them,
//! in the Rice code that suits their mean gap.

use std::io::{self, ErrorKind};

use bitstream_io::{BitRead, BitReader, BitWrite, BitWriter, LittleEndian};

use crate::text::{Bag, Occurrence, Term};

const TERMS: u32 = 1 << Term::BITS;

pub fn encode(bags: &[&Bag]) -> Vec<u8> {
    let mut postings: Vec<(Term, u32, u8)> = (bags.iter().zip(0..))
        .flat_map(|(bag, report)| bag.iter().map(move |it| (it.term(), report, it.body())))
        .filter(|&(_, _, count)| count > 0)
        .collect();
    postings.sort_unstable();
    let lists: Vec<_> = postings.chunk_by(|a, b| a.0 == b.0).collect();

    let write = || -> io::Result<Vec<u8>> {
        let mut bits = BitWriter::endian(Vec::new(), LittleEndian);
        bits.write::<32, u32>(lists.len() as u32)?;
        let mut terms = Gaps::new(lists.len() as u32, TERMS);
        for list in &lists {
            terms.write(&mut bits, list[0].0.0)?;
            // The length in Elias's gamma code: one bit for the many terms that only one report has.
            let (length, width) = (list.len() as u32, list.len().ilog2());
            bits.write_unary::<1>(width)?;
            bits.write_var(width, length - (1 << width))?;
            let mut reports = Gaps::new(length, bags.len() as u32);
            for &(_, report, count) in *list {
                reports.write(&mut bits, report)?;
                bits.write_unary::<1>(u32::from(count) - 1)?;
            }
        }
        bits.byte_align()?;
        Ok(bits.into_writer())
    };
    write().expect("every value fits its bits, and a vector takes any bytes")
}

/// The terms of each of so many bodies, sorted.
pub fn decode(bytes: &[u8], count: usize) -> io::Result<Vec<Vec<Occurrence>>> {
    let mut bits = BitReader::endian(bytes, LittleEndian);
    let mut bodies = vec![Vec::new(); count];
    let lists = bits.read::<32, u32>()?;
    let mut terms = Gaps::new(lists, TERMS);
    for _ in 0..lists {
        let term = Term(terms.read(&mut bits)?);
        let width = bits.read_unary::<1>()?.min(31);
        let length = 1 << width | bits.read_var::<u32>(width)?;
        let mut reports = Gaps::new(length, count as u32);
        for _ in 0..length {
            let report = reports.read(&mut bits)?;
            bodies[report as usize].push(Occurrence::new(term, 0, bits.read_unary::<1>()? + 1));
        }
    }
    Ok(bodies)
}

/// Writes or reads rising numbers.
struct Gaps {
    /// The low bits of a gap, which are written as they are. The rest is written in unary.
    width: u32,
    next: u32,
    end: u32,
}

impl Gaps {
    /// For `count` numbers below `end`.
    fn new(count: u32, end: u32) -> Self {
        Self { width: (end / count.max(1) * 3 / 4).max(1).ilog2(), next: 0, end }
    }

    fn write(&mut self, bits: &mut impl BitWrite, number: u32) -> io::Result<()> {
        let gap = number - std::mem::replace(&mut self.next, number + 1);
        bits.write_unary::<1>(gap >> self.width)?;
        bits.write_var(self.width, gap % (1 << self.width))
    }

    fn read(&mut self, bits: &mut impl BitRead) -> io::Result<u32> {
        let gap = bits.read_unary::<1>()? << self.width | bits.read_var::<u32>(self.width)?;
        let number = self.next.checked_add(gap).filter(|&it| it < self.end).ok_or(ErrorKind::InvalidData)?;
        self.next = number + 1;
        Ok(number)
    }
}
