//! How far a draft and one report use the same words: too slow to take of every report.

use crate::index::Index;
use crate::text::{Bag, Term};

/// Characters in a gram. Four bridge a typo or an unfinished word, and seldom match by chance.
const GRAM: usize = 4;

/// A report's words with their tf-idf weights in title and body, and its title's grams.
pub(super) struct Profile {
    /// Sorted by term.
    words: Vec<(Term, [f32; 2])>,
    /// Sorted.
    grams: Vec<[char; GRAM]>,
}

/// What a draft and a report share. Every value is between 0 and 1.
pub(super) struct Overlap {
    /// The tf-idf cosines of the draft's title and body (rows) with the report's (columns).
    pub cosines: [[f32; 2]; 2],
    /// The share, by weight, of the draft's title that is anywhere in the report.
    pub draft_covered: f32,
    /// The same of the report's title in the draft.
    pub report_covered: f32,
    /// The rarity of the rarest shared word, against that of a word that no report has.
    pub rarest: f32,
    /// The same of the rarest word of the draft's title that the report lacks, and the reverse. It
    /// tells apart reports that differ in one name.
    pub rarest_unmatched: [f32; 2],
    /// The cosine of the titles' sets of character grams.
    pub grams: f32,
}

impl Profile {
    pub fn new(index: &Index, title: &str, terms: &Bag) -> Self {
        let weight = |count: u8| if count > 1 { 1.0 + f32::from(count).ln() } else { f32::from(count) };
        let words = terms.words().map(|it| {
            let rarity = index.rarity(it.term);
            (it.term, [weight(it.title) * rarity, weight(it.body) * rarity])
        });

        let letters =
            title.chars().flat_map(char::to_lowercase).map(|c| if c.is_alphanumeric() { c } else { ' ' });
        let mut letters: Vec<char> = [' '].into_iter().chain(letters).chain([' ']).collect();
        letters.dedup_by(|a, b| (*a, *b) == (' ', ' '));
        let mut grams: Vec<[char; GRAM]> = letters.array_windows().copied().collect();
        grams.sort_unstable();
        grams.dedup();
        Self { words: words.collect(), grams }
    }

    pub fn overlap(&self, report: &Self, index: &Index) -> Overlap {
        let mut products = [[0.0; 2]; 2];
        let (mut draft_covered, mut report_covered, mut rarest) = (0.0, 0.0, 0.0f32);
        for (term, ours) in &self.words {
            let Ok(at) = report.words.binary_search_by_key(term, |word| word.0) else { continue };
            let theirs = report.words[at].1;
            products =
                [0, 1].map(|row| [0, 1].map(|column| products[row][column] + ours[row] * theirs[column]));
            draft_covered += ours[0];
            report_covered += theirs[0];
            rarest = rarest.max(index.rarity(*term));
        }
        let shared_grams = self.grams.iter().filter(|gram| report.grams.binary_search(gram).is_ok()).count();

        let unheard_of = (2.0 * index.positions().len() as f32 + 2.0).ln();
        let (ours, theirs) = (self.lengths(), report.lengths());
        Overlap {
            cosines: [0, 1]
                .map(|row| [0, 1].map(|column| ratio(products[row][column], ours[row] * theirs[column]))),
            draft_covered: ratio(draft_covered, self.title_weight()),
            report_covered: ratio(report_covered, report.title_weight()),
            rarest: rarest / unheard_of,
            rarest_unmatched: [self.rarest_not_in(report), report.rarest_not_in(self)]
                .map(|it| (it / unheard_of).min(1.0)),
            grams: ratio(shared_grams as f32, ((self.grams.len() * report.grams.len()) as f32).sqrt()),
        }
    }

    /// The summed weights of the title's words: how much it says.
    pub fn title_weight(&self) -> f32 {
        self.words.iter().map(|(_, [title, _])| title).sum()
    }

    /// The share, by weight, of the title's words that any of the reports has.
    pub fn title_covered<'a>(&self, reports: impl Iterator<Item = &'a Bag>) -> f32 {
        let reports: Vec<&Bag> = reports.collect();
        let title = self.words.iter().filter(|(_, [title, _])| *title > 0.0);
        let covered = title.filter(|(term, _)| reports.iter().any(|it| it.find(*term).is_some()));
        ratio(covered.map(|(_, [title, _])| title).sum(), self.title_weight())
    }

    fn rarest_not_in(&self, other: &Self) -> f32 {
        let title = self.words.iter().filter(|(_, [title, _])| *title > 0.0);
        let lacking =
            title.filter(|(term, _)| other.words.binary_search_by_key(term, |word| word.0).is_err());
        lacking.map(|(_, [title, _])| *title).fold(0.0, f32::max)
    }

    fn lengths(&self) -> [f32; 2] {
        [0, 1].map(|field| self.words.iter().map(|(_, weights)| weights[field].powi(2)).sum::<f32>().sqrt())
    }
}

pub(super) fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
