//! What had become of a group by the draft's time. Each feature is zero where the tracker does not tell.

use dejabug_report::Status;

use super::Feature;
use super::context::Context;
use crate::ledger::{Hour, State};

const DAY: f32 = 24.0;
const MONTH: f32 = 30.0 * DAY;

type Measure = fn(&Activity) -> f32;

pub(super) const FEATURES: [Feature<Measure>; 13] = [
    ("state.open", |it| it.original.is_open().into()),
    ("state.fixed", |it| it.is(Status::Fixed)),
    ("state.closed", |it| it.is(Status::Closed)),
    ("state.duplicate", |it| it.is(Status::Duplicate)),
    ("state.has_time", |it| it.original.resolved.is_some().into()),
    ("state.resolved_today", |it| it.fading(it.original.resolved, DAY)),
    ("state.resolved_this_month", |it| it.fading(it.original.resolved, MONTH)),
    ("state.resolved_this_year", |it| it.fading(it.original.resolved, 12.0 * MONTH)),
    ("state.hours_open", |it| {
        it.original.resolved.zip(it.filed).map_or(0.0, |(end, start)| end.since(start).ln_1p() / 8.0)
    }),
    ("comments.count", |it| f32::from(it.original.comments).ln_1p() / 2.0),
    ("comments.today", |it| it.fading(it.commented, DAY)),
    ("comments.this_month", |it| it.fading(it.commented, MONTH)),
    ("comments.after_resolution", |it| {
        it.original
            .commented
            .zip(it.original.resolved)
            .map_or(0.0, |(last, end)| last.since(end).ln_1p() / 8.0)
    }),
];

pub(super) struct Activity {
    now: Option<Hour>,
    original: State,
    /// When the original was filed.
    filed: Option<Hour>,
    /// The last comment on any report of the group.
    commented: Option<Hour>,
}

pub(super) fn measure(context: &Context, closest: usize) -> [f32; FEATURES.len()] {
    let retrieval = context.retrieval;
    let filed = retrieval.members(&closest).next().and_then(|at| retrieval.index.entry(at).created);
    let activity = Activity {
        now: retrieval.now.map(Hour::from),
        original: context.state_of_group(closest),
        filed: filed.map(Hour::from),
        commented: retrieval.members(&closest).filter_map(|at| retrieval.state(at).commented).max(),
    };
    FEATURES.map(|(_, of)| of(&activity))
}

impl Activity {
    fn is(&self, status: Status) -> f32 {
        (self.original.status == Some(status)).into()
    }

    fn fading(&self, time: Option<Hour>, half_life: f32) -> f32 {
        self.now.zip(time).map_or(0.0, |(now, time)| now.freshness_of(time, half_life))
    }
}
