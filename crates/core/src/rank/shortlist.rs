use rustc_hash::FxHashSet;

use super::components::{self, ComponentCandidate};
use super::features::{Features, describe};
use super::retrieval::Retrieval;
use crate::Groups;
use crate::encoder::Query;
use crate::index::Index;
use crate::ledger::Ledger;
use crate::text::Text;

/// Groups that are shortlisted for their similarity...
const MOST_SIMILAR: usize = 15;
/// ...how many more at most for that of their title...
const MOST_LIKE_TITLE: usize = 8;
/// ...and up to how many those with the highest priority fill the shortlist.
const SHORTLIST: usize = 80;

/// The word score that relates a report to a draft...
const RELATED_BY_WORDS: f32 = 0.2;
/// ...and the cosine that does if they share any word at all. Each makes up for a lack of the other.
const RELATED_BY_VECTOR: f32 = 0.55;

/// A long draft has low scores with every report, and is related by sharing words that are as rare
/// together as this many that only one report has.
const RELATED_BY_RARITY: f32 = 2.5;

/// The words from which two equal titles are more than chance.
const TELLING_TITLE_WORDS: f32 = 3.0;

/// What is worth ranking for a draft.
#[derive(Clone, Debug, Default)]
pub struct Shortlist {
    /// The groups most like it, then those that are likeliest once age, state and size count too.
    pub candidates: Vec<Candidate>,
    /// The components that it may be filed under.
    pub components: Vec<ComponentCandidate>,
}

/// A duplicate group that the draft may belong to.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The position of the group's report that is most like the draft.
    pub closest: usize,
    /// What the ranker is told about it.
    pub features: Features,
    /// How far the draft repeats the group's reports word for word, if it does.
    pub copying: Option<Copying>,
    /// Whether the draft's text is a reason to show it. Its age, its state and its size are none.
    pub is_related: bool,
}

/// How far a draft repeats a group's reports. The greater says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Copying {
    /// Whether one of them has its body as well as its title.
    pub is_whole: bool,
    /// How many of them have its title.
    pub titles: usize,
}

impl Shortlist {
    pub(crate) fn new(index: &Index, ledger: &Ledger, groups: &Groups, query: &Query) -> Self {
        if query.gist.is_empty() {
            return Self::default();
        }
        let retrieval = Retrieval::new(index, ledger, groups, query);
        let closest = closest(&retrieval);

        // One word says what a report is about at best, and not which bug it is.
        let says_enough = query.gist.iter().filter(|&&term| index.frequency(term) > 0).count() > 1;
        let title = Text::folded(query.own_title());
        let candidate = |(&closest, features)| Candidate {
            closest,
            features,
            copying: copying(&retrieval, &title, closest).filter(|_| says_enough),
            is_related: says_enough && is_related(&retrieval, closest),
        };
        Self {
            candidates: closest.iter().zip(describe(&retrieval, &closest)).map(candidate).collect(),
            components: components::describe(&retrieval),
        }
    }
}

/// The report that is most like the draft in each shortlisted group.
fn closest(retrieval: &Retrieval) -> Vec<usize> {
    let like_title = &retrieval.most_like_title[..retrieval.most_like_title.len().min(MOST_LIKE_TITLE)];
    let (mut originals, mut closest) = (FxHashSet::default(), Vec::new());
    for (reports, length) in [
        (&retrieval.most_similar[..], MOST_SIMILAR),
        (like_title, SHORTLIST),
        (&retrieval.highest_priority, SHORTLIST),
    ] {
        let new = reports.iter().filter(|&&at| originals.insert(retrieval.groups.original(at)));
        let nearest = |at| {
            retrieval.members(at).max_by(|&a, &b| retrieval.similarity(a).total_cmp(&retrieval.similarity(b)))
        };
        closest.extend(new.take(length - closest.len()).filter_map(nearest));
    }
    closest
}

/// A short title that one report has too is chance, and no copy.
fn copying(retrieval: &Retrieval, title: &str, closest: usize) -> Option<Copying> {
    let Retrieval { index, query, .. } = retrieval;
    let entries = retrieval.members(&closest).map(|at| index.entry(at));
    let same = Vec::from_iter(entries.filter(|it| Text::folded(&it.title) == title));
    let is_equal = same.iter().any(|it| it.terms == *query.own_terms());
    let is_telling = query.terms.lengths()[0] >= TELLING_TITLE_WORDS || same.len() > 1;
    (is_equal || (is_telling && !title.is_empty() && !same.is_empty()))
        .then_some(Copying { is_whole: is_equal && query.has_body(), titles: same.len() })
}

fn is_related(retrieval: &Retrieval, closest: usize) -> bool {
    let (Retrieval { index, query, .. }, scores) = (retrieval, retrieval.scores(closest));
    let (words, cosine) =
        (scores.words.max(scores.title_words), scores.whole_vector.max(scores.title_vector));
    let is_alike =
        words > 0.0 && (words / RELATED_BY_WORDS).hypot(cosine.max(0.0) / RELATED_BY_VECTOR) >= 1.0;
    let is_leading = retrieval.most_similar.iter().take(MOST_SIMILAR).any(|&at| at == closest);
    is_alike || (query.has_body() && is_leading && shares_rare_words(index, query, closest))
}

fn shares_rare_words(index: &Index, query: &Query, position: usize) -> bool {
    let terms = &index.entry(position).terms;
    let shared = query.terms.words().map(|it| it.term()).filter(|&it| terms.find(it).is_some());
    index.idfs(shared).iter().sum::<f32>() > RELATED_BY_RARITY * (index.positions().len() as f32).ln()
}
