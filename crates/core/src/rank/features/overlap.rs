//! How far a draft and one report use the same words: too slow to take of every report.

use std::sync::LazyLock;

use crate::index::Index;
use crate::rank::retrieval::ratio;
use crate::text::{Bag, Term, Text};

/// A report's words with their tf-idf weights, and its title's grams.
pub(super) struct Profile {
    /// Sorted by term.
    words: Vec<Weighted>,
    /// The lengths of the title's and the body's weights, as vectors.
    lengths: [f32; 2],
    /// The summed weights of the title's words: how much it says.
    pub title_weight: f32,
    /// Sorted.
    grams: Vec<u64>,
}

struct Weighted {
    term: Term,
    idf: f32,
    /// In the title and in the body.
    weights: [f32; 2],
}

/// What a draft and a report share. Every value is between 0 and 1.
pub(super) struct Overlap {
    /// The tf-idf cosines of the draft's title and body (rows) with the report's (columns).
    pub cosines: [[f32; 2]; 2],
    /// The share, by weight, of the draft's title that is anywhere in the report.
    pub draft_covered: f32,
    /// The same of the report's title in the draft.
    pub report_covered: f32,
    /// The idf of the rarest shared word, against that of a word that no report has.
    pub rarest: f32,
    /// The same of the rarest word of the draft's title that the report lacks, and the reverse. It
    /// tells apart reports that differ in one name.
    pub rarest_unmatched: [f32; 2],
    /// The cosine of the titles' sets of character grams.
    pub grams: f32,
}

impl Profile {
    pub fn new(index: &Index, title: &str, terms: &Bag) -> Self {
        static BY_COUNT: LazyLock<[f32; 16]> =
            LazyLock::new(|| std::array::from_fn(|count| (1.0 + (count as f32).ln()).max(0.0)));
        let weight = |count: u8| BY_COUNT[usize::from(count)];
        let mut words = Vec::with_capacity(terms.len());
        let idfs = index.idfs(terms.words().map(|it| it.term()));
        words.extend(terms.words().zip(idfs).map(|(it, idf)| Weighted {
            term: it.term(),
            idf,
            weights: [weight(it.title()) * idf, weight(it.body()) * idf],
        }));
        Self {
            lengths: [0, 1].map(|field| words.iter().map(|it| it.weights[field].powi(2)).sum::<f32>().sqrt()),
            title_weight: words.iter().map(|it| it.weights[0]).sum(),
            grams: grams(title),
            words,
        }
    }

    pub fn overlap(&self, report: &Self, index: &Index) -> Overlap {
        let mut products = [[0.0; 2]; 2];
        let (mut draft_covered, mut report_covered, mut rarest) = (0.0, 0.0, 0.0f32);
        for (ours, theirs) in common(&self.words, &report.words, |it| it.term) {
            rarest = rarest.max(ours.idf);
            let (ours, theirs) = (ours.weights, theirs.weights);
            products =
                [0, 1].map(|row| [0, 1].map(|column| products[row][column] + ours[row] * theirs[column]));
            draft_covered += ours[0];
            report_covered += theirs[0];
        }
        let shared_grams = common(&self.grams, &report.grams, |&gram| gram).count();

        let unheard_of = (2.0 * index.positions().len() as f32 + 2.0).ln();
        let cosine = |row: usize, column: usize| {
            ratio(products[row][column], self.lengths[row] * report.lengths[column])
        };
        Overlap {
            cosines: [0, 1].map(|row| [0, 1].map(|column| cosine(row, column))),
            draft_covered: ratio(draft_covered, self.title_weight),
            report_covered: ratio(report_covered, report.title_weight),
            rarest: rarest / unheard_of,
            rarest_unmatched: [self.rarest_not_in(report), report.rarest_not_in(self)]
                .map(|it| (it / unheard_of).min(1.0)),
            grams: ratio(shared_grams as f32, ((self.grams.len() * report.grams.len()) as f32).sqrt()),
        }
    }

    /// The share, by weight, of the title's words that any of the reports has.
    pub fn title_covered<'a>(&self, reports: impl Iterator<Item = &'a Bag> + Clone) -> f32 {
        let covered = self.title().filter(|word| reports.clone().any(|it| it.find(word.term).is_some()));
        ratio(covered.map(|it| it.weights[0]).sum(), self.title_weight)
    }

    /// The share, by squared weight, of its words that are among these. Title and body count alike.
    pub fn covered_by(&self, terms: &Bag) -> f32 {
        let found =
            terms.iter().filter_map(|it| self.words.binary_search_by_key(&it.term(), |it| it.term).ok());
        let share =
            |at: usize, field: usize| ratio(self.words[at].weights[field], self.lengths[field]).powi(2);
        found.map(|at| share(at, 0) + share(at, 1)).sum()
    }

    fn rarest_not_in(&self, other: &Self) -> f32 {
        let lacking =
            self.title().filter(|it| other.words.binary_search_by_key(&it.term, |it| it.term).is_err());
        lacking.map(|it| it.weights[0]).fold(0.0, f32::max)
    }

    fn title(&self) -> impl Iterator<Item = &Weighted> {
        self.words.iter().filter(|it| it.weights[0] > 0.0)
    }
}

/// Each run of four characters, at sixteen bits a character. Four bridge a typo or an unfinished
/// word, and seldom match by chance.
fn grams(title: &str) -> Vec<u64> {
    let title = Text::folded(title);
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let (mut gram, mut grams) = (u64::from(b' '), Vec::with_capacity(title.len() + 1));
    for letter in words.flat_map(|word| word.chars().chain([' '])) {
        gram = gram << 16 | u64::from(letter as u16);
        grams.extend((gram >> 48 != 0).then_some(gram));
    }
    grams.sort_unstable();
    grams.dedup();
    grams
}

/// The items with equal keys in two lists that are sorted by them.
fn common<'a, T, K: Ord>(
    a: &'a [T],
    b: &'a [T],
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = (&'a T, &'a T)> {
    let (mut in_a, mut in_b) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            let pair = (a.get(in_a)?, b.get(in_b)?);
            let order = key(pair.0).cmp(&key(pair.1));
            (in_a, in_b) = (in_a + usize::from(order.is_le()), in_b + usize::from(order.is_ge()));
            if order.is_eq() {
                return Some(pair);
            }
        }
    })
}
