//! Pairs of texts about one bug, each with a third text that is about another.

use dejabug_core::text::Tokens;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Random;
use crate::links::Link;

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

/// A real duplicate, with one of its originals and one of its hard negatives.
pub fn linked(link: &Link, tokens: &[Tokens], random: &mut Random) -> Triple {
    let sample = |position: usize| Sample { position, tokens: tokens[position].clone() };
    let mut one_of = |positions: &[usize]| sample(positions.choose(random).copied().unwrap_or(link.position));
    let (original, other) = (one_of(&link.originals), one_of(&link.hard_negatives));
    let mut draft = sample(link.position);
    // The title comes first, and must find the original alone.
    if random.random_bool(0.5) {
        draft.tokens.body.clear();
    }
    Triple { draft, original, other }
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
