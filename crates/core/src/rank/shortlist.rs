use rustc_hash::FxHashSet;

use super::features::{Features, describe};
use super::retrieval::{Retrieval, Score};
use crate::Groups;
use crate::encoder::Query;
use crate::index::{Entry, Index};

/// Groups that are shortlisted for their similarity...
const MOST_SIMILAR: usize = 30;
/// ...and up to how many those with the highest priority fill the shortlist.
const SHORTLIST: usize = 80;

/// The word score that relates a report to a draft...
const RELATED_BY_WORDS: f32 = 0.2;
/// ...and the cosine that does if they share any word at all. Each makes up for a lack of the other.
const RELATED_BY_VECTOR: f32 = 0.55;

/// The words from which two equal titles are more than chance.
const TELLING_TITLE_WORDS: f32 = 3.0;

/// A duplicate group that the draft may belong to.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The position of the group's report that is most like the draft.
    pub closest: usize,
    /// What the ranker is told about it.
    pub features: Features,
    /// Whether the draft repeats that report word for word.
    pub is_copy: bool,
    /// Whether the draft's text is a reason to show it. Its age and its group's size are none.
    pub is_related: bool,
}

/// The groups most like the draft, then those that are likeliest once age and size count too.
pub fn shortlist(index: &Index, groups: &Groups, query: &Query) -> Vec<Candidate> {
    if query.terms.is_empty() {
        return Vec::new();
    }
    let retrieval = Retrieval::new(index, groups, query);

    let mut originals = FxHashSet::default();
    let mut closest = Vec::new();
    for (reports, length) in
        [(&retrieval.most_similar, MOST_SIMILAR), (&retrieval.highest_priority, SHORTLIST)]
    {
        let new =
            reports.iter().filter(|&&at| originals.insert(groups.original(at))).take(length - closest.len());
        let nearest = |at| {
            retrieval.members(at).max_by(|&a, &b| retrieval.similarity(a).total_cmp(&retrieval.similarity(b)))
        };
        closest.extend(new.filter_map(nearest));
    }

    // One word says what a report is about at best, and not which bug it is.
    let says_enough = query.terms.words().filter(|it| index.frequency(it.term()) > 0).count() > 1;
    // A bare title that several groups share is what many different bugs are called, such as "NPE in editor".
    let mut copies: Vec<usize> =
        closest.iter().copied().filter(|&at| is_copy(query, index.entry(at))).collect();
    if copies.len() > 1 && !query.has_body() {
        copies.clear();
    }
    let candidate = |(&closest, features)| Candidate {
        closest,
        features,
        is_copy: copies.contains(&closest),
        is_related: says_enough && is_related(retrieval.scores(closest)),
    };
    closest.iter().zip(describe(&retrieval, &closest)).map(candidate).collect()
}

/// A title alone copies a report that has a body too, unless it is too short to be more than chance.
fn is_copy(query: &Query, entry: &Entry) -> bool {
    let is_telling_title = !query.has_body() && query.terms.lengths()[0] >= TELLING_TITLE_WORDS;
    (is_telling_title || *query.own_terms() == entry.terms)
        && query.own_title().to_lowercase() == entry.title.to_lowercase()
}

fn is_related(scores: Score) -> bool {
    let cosine = scores.whole_vector.max(scores.title_vector).max(0.0);
    scores.words > 0.0 && (scores.words / RELATED_BY_WORDS).hypot(cosine / RELATED_BY_VECTOR) >= 1.0
}
