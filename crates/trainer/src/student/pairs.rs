//! Pairs of texts about one bug, each with a third text that is about another.

use dejabug_core::rank::shortlist;
use dejabug_core::text::Tokens;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::encoded::{Encoded, replay};
use crate::history::History;
use crate::pairs::Pair;
use crate::{Progress, Random, Result};

/// Duplicates that the network learns from, from the newest. More cost time and add little.
const MOST_LINKS: usize = 6000;
/// How far down a duplicate's shortlist its hard negatives are drawn from.
const HARD_NEGATIVES: usize = 16;
/// The share of a title's tokens that a rewording of it loses.
const DROPPED: f64 = 0.3;
/// Tokens from the start of a body that pass for another reporter's title.
const OPENING_LENGTHS: std::ops::Range<usize> = 8..20;

/// A text, and the position of the report that it comes from.
pub struct Sample {
    pub position: usize,
    pub tokens: Tokens,
}

/// A draft, a report of the same bug, and a report of another.
pub struct Triple {
    pub draft: Sample,
    pub original: Sample,
    pub other: Sample,
}

/// A real duplicate, with the earlier reports that it does and does not duplicate.
pub struct Link {
    position: usize,
    originals: Vec<usize>,
    /// The reports that come up for it and are not of its group.
    lookalikes: Vec<usize>,
}

/// The links that the network may learn from, with hard negatives from each one's shortlist.
pub fn links(history: &History, encoded: &Encoded, progress: &dyn Progress) -> Result<Vec<Link>> {
    let duplicates: Vec<usize> = (0..history.held_out).filter(|&at| history.groups.has_earlier(at)).collect();
    let duplicates = &duplicates[duplicates.len().saturating_sub(MOST_LINKS)..];
    progress.begin("Finding hard negatives", duplicates.len());
    let mut links = replay(
        &encoded.entries,
        duplicates,
        |at| at,
        |position, index| {
            progress.advance(1);
            let candidates = shortlist(index, &history.groups, &encoded.queries[position], None);
            let wrong = candidates
                .into_iter()
                .map(|it| it.closest)
                .filter(|&at| !history.groups.are_joined(at, position));
            Ok(Link {
                position,
                originals: history.earlier_duplicates(position),
                lookalikes: wrong.take(HARD_NEGATIVES).collect(),
            })
        },
    )?;
    links.retain(|link| !link.lookalikes.is_empty());
    Ok(links)
}

impl Link {
    /// The duplicate beside one of its originals, and beside a lookalike.
    pub fn pairs(&self, random: &mut Random) -> impl Iterator<Item = Pair> + use<> {
        let beside = |(others, is_duplicate): (&Vec<usize>, bool)| {
            Some(Pair::of(self.position, *others.choose(random)?, is_duplicate))
        };
        [(&self.originals, true), (&self.lookalikes, false)].map(beside).into_iter().flatten()
    }

    pub fn draw(&self, tokens: &[Tokens], random: &mut Random) -> Triple {
        let sample = |position: usize| Sample { position, tokens: tokens[position].clone() };
        let mut one_of =
            |positions: &[usize]| sample(positions.choose(random).copied().unwrap_or(self.position));
        let (original, other) = (one_of(&self.originals), one_of(&self.lookalikes));
        let mut draft = sample(self.position);
        // The title comes first, and must find the original alone.
        if random.random_bool(0.5) {
            draft.tokens.body.clear();
        }
        Triple { draft, original, other }
    }
}

/// A made-up duplicate, which needs no link: a report's title against its own body, or else two
/// rewordings of the title.
pub fn made_up(tokens: &[Tokens], random: &mut Random) -> Triple {
    let [position, other] = [(); 2].map(|()| random.random_range(0..tokens.len()));
    let draft = Sample {
        position,
        tokens: Tokens { title: reworded(&tokens[position].title, random), body: Vec::new() },
    };
    let [original, other] = [position, other].map(|position| {
        let Tokens { title, body } = &tokens[position];
        let tokens = match body.split_at_checked(random.random_range(OPENING_LENGTHS)) {
            Some((opening, _)) => Tokens { title: opening.to_vec(), body: body.clone() },
            None => Tokens { title: reworded(title, random), body: Vec::new() },
        };
        Sample { position, tokens }
    });
    Triple { draft, original, other }
}

fn reworded(title: &[u32], random: &mut Random) -> Vec<u32> {
    let kept: Vec<u32> = title.iter().copied().filter(|_| !random.random_bool(DROPPED)).collect();
    if kept.is_empty() { title.to_vec() } else { kept }
}
