//! What can change about a report after it is filed, kept apart so that segments need not.

mod drift;
mod names;
mod state;

use std::ops::Range;

use dejabug_report::{Report, id_hash};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::filing::Filing;
pub use drift::Drift;
pub use names::Names;
pub(crate) use state::StateChange;
pub use state::{Hour, State};

/// The states and links of a bundle's reports, by position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// One for each report.
    pub states: Vec<State>,
    /// The names of the components that they have.
    pub components: Names,
    /// Those of the versions that fixed them.
    pub versions: Names,
    /// When the last of them was resolved or commented on.
    pub latest: Option<Hour>,
    /// A duplicate and what it duplicates, in the order of the duplicates.
    pub links: Vec<(usize, Target)>,
    /// How the reports differ from those that the model was trained on.
    pub drift: Drift,
}

/// The other end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The report at this position.
    Present(usize),
    /// One that the bundle lacks. It may be private, so its id is kept only as a hash.
    Absent(u64),
}

impl Target {
    /// The report with this hashed id, given how to find its position.
    pub fn of(id: u64, position: impl Fn(u64) -> Option<usize>) -> Self {
        position(id).map_or(Self::Absent(id), Self::Present)
    }
}

impl Ledger {
    /// The ledger of the reports that a model is trained on.
    pub fn of(reports: &[Report], filing: &Filing) -> Self {
        let positions: FxHashMap<u64, usize> = reports.iter().map(|it| id_hash(&it.id)).zip(0..).collect();
        let target = |id: &String| Target::of(id_hash(id), |id| positions.get(&id).copied());
        let links: Vec<_> = (reports.iter().enumerate())
            .flat_map(|(at, report)| report.duplicate_of.iter().map(move |id| (at, target(id))))
            .collect();
        let mut ledger = Self { states: vec![State::default(); reports.len()], links, ..Self::default() };
        (0..).zip(reports).for_each(|(at, report)| ledger.set_state(at, StateChange::new(report, filing)));
        Self { drift: Drift::starting_at(&ledger), ..ledger }
    }

    /// The name of the component of the report at a position.
    pub fn component_of(&self, at: usize) -> Option<&str> {
        self.components.name(self.states[at].component?)
    }

    /// The version that fixed the report at a position.
    pub fn fixed_in(&self, at: usize) -> Option<&str> {
        self.versions.name(self.states[at].fixed_in?)
    }

    pub(crate) fn set_state(&mut self, at: usize, change: StateChange) {
        let mut state = change.over(self.states[at]);
        if let Some(name) = change.component {
            state.component = name.and_then(|name| self.components.number(name));
        }
        if let Some(name) = change.fixed_in.filter(|_| state.is_fixed()) {
            state.fixed_in = self.versions.number(name);
        }
        self.latest = self.latest.max(state.resolved).max(state.commented);
        self.states[at] = state;
    }

    /// Forgets the names that no report has, since a name may be as private as its last report.
    pub(crate) fn prune_names(&mut self) {
        self.components.retain(self.states.iter_mut().filter_map(|it| it.component.as_mut()));
        self.versions.retain(self.states.iter_mut().filter_map(|it| it.fixed_in.as_mut()));
    }

    /// What the report at a position duplicates.
    pub fn links_of(&self, at: usize) -> impl Iterator<Item = Target> {
        self.links[self.places_of(at)].iter().map(|link| link.1)
    }

    fn places_of(&self, at: usize) -> Range<usize> {
        self.links.partition_point(|it| it.0 < at)..self.links.partition_point(|it| it.0 <= at)
    }

    /// Replaces a report's links by those to these hashed ids, and says whether that changed them.
    pub(crate) fn set_links(
        &mut self,
        at: usize,
        ids: &[u64],
        position: impl Fn(u64) -> Option<usize>,
    ) -> bool {
        let own = self.places_of(at);
        let links: Vec<_> = ids.iter().map(|&id| (at, Target::of(id, &position))).collect();
        let is_changed = self.links[own.clone()] != links;
        if is_changed {
            self.links.splice(own, links);
        }
        is_changed
    }

    /// Points links at the reports that were absent and no longer are, and says whether there were any.
    pub(crate) fn resolve_links(&mut self, position: impl Fn(u64) -> Option<usize>) -> bool {
        let mut is_changed = false;
        for (_, target) in &mut self.links {
            if let Target::Absent(id) = *target
                && let Some(at) = position(id)
            {
                (*target, is_changed) = (Target::Present(at), true);
            }
        }
        is_changed
    }

    /// Keeps the reports at these positions, in this order. `ids` has every report's hashed id.
    pub(crate) fn reorder(&mut self, kept: &[usize], ids: &[u64]) {
        let mut moved_to = vec![None; ids.len()];
        kept.iter().enumerate().for_each(|(new, &old)| moved_to[old] = Some(new));
        let moved = |&(at, target): &(usize, Target)| match target {
            Target::Present(other) => Some((moved_to[at]?, Target::of(ids[other], |_| moved_to[other]))),
            absent => Some((moved_to[at]?, absent)),
        };
        self.links = self.links.iter().filter_map(moved).collect();
        self.links.sort_by_key(|link| link.0);
        self.states = kept.iter().map(|&at| self.states[at]).collect();
        self.latest = self.states.iter().map(|it| it.resolved.max(it.commented)).max().flatten();
    }

    /// Whether it has every report that is linked, and every name.
    pub fn is_sound(&self) -> bool {
        let has = |at: usize| at < self.states.len();
        let is_named = |number: Option<u16>, names: &Names| number.is_none_or(|it| names.name(it).is_some());
        (self.states.iter())
            .all(|it| is_named(it.component, &self.components) && is_named(it.fixed_in, &self.versions))
            && self
                .links
                .iter()
                .all(|&(at, target)| has(at) && !matches!(target, Target::Present(other) if !has(other)))
    }
}
