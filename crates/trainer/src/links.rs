//! The tracker's duplicate links, each with the hard negatives that a detector turns up for it.

use dejabug_core::Detector;
use pollster::block_on;
use rand::seq::IndexedRandom;

use crate::indexing::walk;
use crate::{History, Progress, Random, Result};

/// Duplicates that the network learns from, from the newest. More cost time and add little.
const MOST_LINKS: usize = 6000;
/// How far down a duplicate's shortlist its hard negatives are drawn from.
const HARD_NEGATIVES: usize = 16;

/// Two texts by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    /// The later one.
    pub p: usize,
    /// The earlier one.
    pub q: usize,
    /// Whether they are about one bug.
    pub is_duplicate: bool,
}

impl Pair {
    /// Of two positions in any order.
    pub fn of(a: usize, b: usize, is_duplicate: bool) -> Self {
        Self { p: a.max(b), q: a.min(b), is_duplicate }
    }
}

/// A real duplicate, with the earlier reports that it does and does not duplicate.
pub struct Link {
    pub position: usize,
    pub originals: Vec<usize>,
    /// The reports that come up for it and are not of its group.
    pub hard_negatives: Vec<usize>,
}

/// The links that the network may learn from.
pub fn mine(history: &History, detector: &Detector, progress: &dyn Progress) -> Result<Vec<Link>> {
    let duplicates: Vec<usize> = (0..history.held_out).filter(|&at| history.groups.has_earlier(at)).collect();
    let duplicates = &duplicates[duplicates.len().saturating_sub(MOST_LINKS)..];
    progress.begin("Finding hard negatives", duplicates.len());
    let mut links = walk(detector, duplicates, |position, past| {
        progress.advance(1);
        let detector = past.before(position);
        let candidates =
            detector.shortlist(&block_on(detector.query(&(&history.reports[position]).into()))?).candidates;
        let wrong =
            candidates.iter().map(|it| it.closest).filter(|&at| !history.groups.are_joined(at, position));
        let hard_negatives = wrong.take(HARD_NEGATIVES).collect();
        Ok(Link { position, originals: history.earlier_duplicates(position), hard_negatives })
    })?;
    links.retain(|link| !link.hard_negatives.is_empty());
    Ok(links)
}

impl Link {
    /// The duplicate beside one of its originals, and beside a hard negative.
    pub fn pairs(&self, random: &mut Random) -> impl Iterator<Item = Pair> + use<> {
        let beside = |(others, is_duplicate): (&Vec<usize>, bool)| {
            Some(Pair::of(self.position, *others.choose(random)?, is_duplicate))
        };
        [(&self.originals, true), (&self.hard_negatives, false)].map(beside).into_iter().flatten()
    }
}
