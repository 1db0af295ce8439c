//! What is known of a group whatever the draft says.

use super::Feature;
use super::context::Context;

type Measure = fn(&Group) -> f32;

pub(super) const FEATURES: [Feature<Measure>; 12] = [
    ("time.age_of_closest", |it| it.context.age(it.closest)),
    ("time.age_of_newest", |it| it.context.age(it.newest)),
    ("time.age_of_oldest", |it| it.context.age(it.oldest)),
    // Without dates, the order of the reports is all that is known of their age.
    ("time.hours", |it| it.hours.map_or(it.context.age(it.newest), |hours| hours.ln_1p() / 5.0 - 1.0)),
    ("time.filed_just_now", |it| it.hours.map_or(0.0, |hours| (-hours).exp())),
    ("groups.size", |it| (it.members().count() as f32).ln() / 2.0),
    ("groups.has_duplicates", |it| f32::from(it.oldest != it.newest)),
    ("groups.recent_activity", |it| it.activity(200.0)),
    ("groups.activity", |it| it.activity(2000.0)),
    ("groups.awaits_triage", |it| f32::from(Some(it.newest) > it.context.retrieval.triaged)),
    ("length.report_title", |it| it.lengths[0].ln_1p() - 2.0),
    ("length.report_body", |it| it.lengths[1].ln_1p() / 5.0),
];

/// A group, by the positions of three of its reports.
pub(super) struct Group<'a> {
    context: &'a Context<'a>,
    closest: usize,
    oldest: usize,
    newest: usize,
    /// Since the newest was filed.
    hours: Option<f32>,
    /// Of the closest one's title and body.
    lengths: [f32; 2],
}

pub(super) fn measure(context: &Context, closest: usize) -> [f32; FEATURES.len()] {
    let members = || context.retrieval.members(&closest);
    let (oldest, newest) = (members().min().unwrap_or(closest), members().max().unwrap_or(closest));
    let lengths = context.retrieval.index.entry(closest).terms.lengths();
    let group = Group { context, closest, oldest, newest, hours: context.hours_since(newest), lengths };
    FEATURES.map(|(_, of)| of(&group))
}

impl Group<'_> {
    fn members(&self) -> impl Iterator<Item = usize> {
        self.context.retrieval.members(&self.closest)
    }

    /// Its duplicates, each fading by a factor of e over `memory` later reports.
    fn activity(&self, memory: f32) -> f32 {
        let since = |at: usize| self.context.retrieval.triaged.unwrap_or(at).saturating_sub(at) as f32;
        self.members()
            .filter(|&at| at != self.oldest)
            .map(|at| (-since(at) / memory).exp())
            .sum::<f32>()
            .ln_1p()
    }
}
