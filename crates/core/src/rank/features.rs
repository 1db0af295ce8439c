use std::array;

use super::Signal::{self, Groups, Length, Time, Vectors, Words};
use super::form::{self, Form};
use super::overlap::Profile;
use super::rivalry;
use super::survey::{Score, Survey};
use crate::index::QueryVector;

/// Measures of how like the draft a group is.
const LIKENESS: usize = 23;
/// Measures of a group that do not compare it with the draft.
const STANDING: usize = 12;
/// Measures of the draft and its whole shortlist. None may drift as a tracker grows, as its size
/// does: the ranker would carry the history's trend into the future.
const SETTING: usize = 11;

/// The places of the measures that sum a likeness up: BM25F, the titles' words, and the two vectors.
const CHIEF: [usize; 4] = [0, 3, 16, 17];

/// The best candidates, which say what kind of report the draft is.
const NEIGHBOURS: usize = 10;
/// Keeps a measure on which all candidates agree from making one of them stand out.
const LEAST_SPREAD: f32 = 0.02;
/// The time that is taken to have passed since the newest report when the draft does not say. With
/// none at all, every draft would look like a second submission of that report.
const UNKNOWN_GAP_HOURS: f32 = 12.0;

/// What the ranker is told about a candidate, each value roughly within -1 and 1: its likeness, how
/// far that stands out from the shortlist's, its title's form, its rivals, its standing, and the setting.
#[derive(Clone, Debug)]
pub struct Features(pub [f32; Self::COUNT]);

impl Features {
    /// How many there are.
    pub const COUNT: usize = 2 * LIKENESS + form::MEASURES + rivalry::MEASURES + STANDING + SETTING;
}

type Measures<const N: usize> = [(Signal, f32); N];

/// The features of each group, given the position of its closest report, likest first.
pub(super) fn describe(survey: &Survey, closest: &[usize]) -> Vec<Features> {
    if closest.is_empty() {
        return Vec::new();
    }
    let describer = Describer::new(survey, closest);
    let setting = describer.setting().map(|it| survey.sense(it));
    let likeness: Vec<[f32; LIKENESS]> =
        closest.iter().map(|&at| describer.likeness(at).map(|it| survey.sense(it))).collect();
    let mean =
        |of: &dyn Fn(&[f32; LIKENESS]) -> f32| likeness.iter().map(of).sum::<f32>() / likeness.len() as f32;
    let usual: [(f32, f32); LIKENESS] = array::from_fn(|measure| {
        let centre = mean(&|it| it[measure]);
        (centre, mean(&|it| (it[measure] - centre).powi(2)).sqrt() + LEAST_SPREAD)
    });

    let stand_out = |it: &[f32; LIKENESS]| array::from_fn(|at| (it[at] - usual[at].0) / usual[at].1 / 4.0);
    let prominence: Vec<[f32; LIKENESS]> = likeness.iter().map(stand_out).collect();
    let chief: Vec<f32> = prominence.iter().map(|it| CHIEF.iter().map(|&at| it[at]).sum()).collect();
    let rivalry = rivalry::measures(survey.index, closest, &chief);
    let draft_form = Form::new(&survey.query.text.title);

    let features = |(rank, &at): (usize, &usize)| {
        let form = draft_form.measures(&Form::new(&survey.index.entry(at).title)).map(|it| (Words, it));
        let others =
            form.into_iter().chain(rivalry[rank]).chain(describer.standing(at)).map(|it| survey.sense(it));
        let mut values = likeness[rank].into_iter().chain(prominence[rank]).chain(others).chain(setting);
        Features(array::from_fn(|_| values.next().unwrap_or_default()))
    };
    closest.iter().enumerate().map(features).collect()
}

struct Describer<'a> {
    survey: &'a Survey<'a>,
    neighbours: &'a [usize],
    profile: Profile,
    title_vector: QueryVector,
    whole_vector: QueryVector,
    /// The mean vector of the neighbours: the draft in the tracker's own words.
    consensus: QueryVector,
}

impl<'a> Describer<'a> {
    fn new(survey: &'a Survey, closest: &'a [usize]) -> Self {
        let Survey { index, query, .. } = survey;
        let neighbours = &closest[..closest.len().min(NEIGHBOURS)];
        Self {
            survey,
            neighbours,
            profile: Profile::new(index, &query.text.title, &query.terms),
            title_vector: QueryVector::new(&query.title_vector),
            whole_vector: QueryVector::new(&query.whole_vector),
            consensus: QueryVector::mean(neighbours.iter().map(|&at| index.entry(at).whole_vector())),
        }
    }

    fn likeness(&self, closest: usize) -> Measures<LIKENESS> {
        let survey = self.survey;
        let entry = survey.index.entry(closest);
        let overlap =
            self.profile.overlap(&Profile::new(survey.index, &entry.title, &entry.terms), survey.index);
        let members = || survey.members(&closest);
        let group = |measure: fn(Score) -> f32| members().map(move |at| measure(survey.scores(at)));
        let best = |measure| group(measure).fold(f32::MIN, f32::max);
        let mean = |measure| group(measure).sum::<f32>() / members().count() as f32;
        [
            (Words, best(|it| it.words).sqrt()),
            (Words, mean(|it| it.words).sqrt()),
            (Words, best(|it| it.pairs).sqrt()),
            (Words, overlap.cosines[0][0]),
            (Words, overlap.cosines[0][1]),
            (Words, overlap.cosines[1][0]),
            (Words, overlap.cosines[1][1]),
            (Words, overlap.draft_covered),
            (Words, overlap.report_covered),
            (Words, overlap.rarest),
            (Words, overlap.grams),
            (Words, 1.0 - overlap.rarest_unmatched[0]),
            (Words, 1.0 - overlap.rarest_unmatched[1]),
            (Words, self.profile.title_covered(members().map(|at| &survey.index.entry(at).terms))),
            (Vectors, survey.scores(closest).title_vector),
            (Vectors, survey.scores(closest).whole_vector),
            (Vectors, best(|it| it.title_vector)),
            (Vectors, best(|it| it.whole_vector)),
            (Vectors, mean(|it| it.title_vector)),
            (Vectors, mean(|it| it.whole_vector)),
            (Vectors, self.title_vector.cosine(entry.whole_vector())),
            (Vectors, self.whole_vector.cosine(&entry.title_vector)),
            (Vectors, self.consensus.cosine(entry.whole_vector())),
        ]
    }

    fn standing(&self, closest: usize) -> Measures<STANDING> {
        let survey = self.survey;
        let members = || survey.members(&closest);
        let (oldest, newest) = (members().min().unwrap_or(closest), members().max().unwrap_or(closest));
        let duplicates = || members().filter(|&at| at != oldest);
        let activity = |memory: f32| {
            duplicates()
                .map(|at| (-(survey.triaged.saturating_sub(at) as f32) / memory).exp())
                .sum::<f32>()
                .ln_1p()
        };
        let [title_length, body_length] = survey.index.entry(closest).terms.lengths();
        // Without dates, the order of the reports is all that is known of their age.
        let hours = self.hours_since(newest).map_or(self.age(newest), |hours| hours.ln_1p() / 5.0 - 1.0);
        [
            (Time, self.age(closest)),
            (Time, self.age(newest)),
            (Time, self.age(oldest)),
            (Time, hours),
            (Time, self.hours_since(newest).map_or(0.0, |hours| (-hours).exp())),
            (Groups, (members().count() as f32).ln() / 2.0),
            (Groups, f32::from(oldest != newest)),
            (Groups, activity(200.0)),
            (Groups, activity(2000.0)),
            (Groups, f32::from(newest > survey.triaged)),
            (Length, title_length.ln_1p() - 2.0),
            (Length, body_length.ln_1p() / 5.0),
        ]
    }

    fn setting(&self) -> Measures<SETTING> {
        let survey = self.survey;
        let [title_length, body_length] = survey.query.terms.lengths();
        let among_neighbours = |measure: &dyn Fn(usize) -> f32| {
            self.neighbours.iter().map(|&at| measure(at)).sum::<f32>() / self.neighbours.len() as f32
        };
        [
            (Length, title_length.ln_1p() - 2.0),
            (Length, body_length.ln_1p() / 5.0),
            (Length, f32::from(survey.query.has_body())),
            (Words, self.profile.title_weight.ln_1p() - 3.5),
            (Words, survey.index.unknown_share(&survey.query.terms)),
            (Words, among_neighbours(&|at| survey.scores(at).words.sqrt())),
            (Vectors, among_neighbours(&|at| survey.scores(at).title_vector)),
            (Vectors, among_neighbours(&|at| survey.scores(at).whole_vector)),
            (Time, among_neighbours(&|at| self.age(at))),
            (Groups, among_neighbours(&|at| (survey.members(&at).count() as f32).ln())),
            (Groups, survey.duplicate_rate_nearby().sqrt()),
        ]
    }

    /// The logarithm of the number of reports since. The offset keeps the very newest from standing
    /// out, since in a bundle that is updated nightly they are not the newest at all.
    fn age(&self, position: usize) -> f32 {
        ((self.survey.index.positions().end - position + 10) as f32).ln() / 2.5 - 2.5
    }

    fn hours_since(&self, position: usize) -> Option<f32> {
        let Survey { index, query, .. } = self.survey;
        let newest = index.newest()?;
        let hours =
            |from: jiff::Timestamp, to: jiff::Timestamp| (to.as_second() - from.as_second()) as f32 / 3600.0;
        let gap =
            query.created.filter(|&now| now != newest).map_or(UNKNOWN_GAP_HOURS, |now| hours(newest, now));
        Some((hours(index.entry(position).created?, newest) + gap).max(0.0))
    }
}
