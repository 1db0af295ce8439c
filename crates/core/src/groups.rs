use dejabug_report::{Report, Status};
use rustc_hash::FxHashMap;

use crate::filing::Filing;
use crate::ledger::{Ledger, Target};

/// Which reports duplicate each other. A report is named by its position in the history, oldest
/// first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups {
    /// Each group of two or more: its original, then the others, oldest first.
    groups: Vec<Vec<usize>>,
    /// By position, up to the newest report in a group.
    group_of: Vec<Option<u32>>,
}

impl Groups {
    /// Joins the reports that links connect, through chains and cycles.
    ///
    /// Two duplicates of a report that is missing from the history still duplicate each other.
    /// A group's original is the member most alive: one that duplicates nothing if there is
    /// one, an open one before a resolved one, and the oldest of those.
    pub fn new(ledger: &Ledger) -> Self {
        Self::with(ledger, &[])
    }

    /// The same, as if the ledger had `more` links.
    pub(crate) fn with(Ledger { states, links, .. }: &Ledger, more: &[(usize, Target)]) -> Self {
        let mut sets = DisjointSets((0..states.len()).collect());
        let mut first_to_name = FxHashMap::default();
        let mut is_linked = vec![false; states.len()];
        for &(at, target) in links.iter().chain(more) {
            is_linked[at] |= target != Target::Present(at);
            match target {
                Target::Present(other) => sets.join(at, other),
                Target::Absent(id) => sets.join(at, *first_to_name.entry(id).or_insert(at)),
            }
        }

        let mut by_root = FxHashMap::<usize, Vec<usize>>::default();
        for (at, root) in (0..states.len()).map(|at| (at, sets.root(at))).filter(|(at, root)| at != root) {
            by_root.entry(root).or_insert_with(|| vec![root]).push(at);
        }
        let mut groups: Vec<Vec<usize>> = by_root.into_values().collect();
        groups.sort_unstable_by_key(|members| members[0]);
        let staleness =
            |at: usize| (is_linked[at], states[at].status == Some(Status::Duplicate), !states[at].is_open());
        for members in &mut groups {
            let original = (0..members.len()).min_by_key(|&at| staleness(members[at]));
            members[..=original.unwrap_or(0)].rotate_right(1);
        }
        groups.into()
    }

    /// The groups of reports that come oldest first.
    pub fn from_links(reports: &[Report]) -> Self {
        Self::new(&Ledger::of(reports, &Filing::Field))
    }

    /// The group of the report at `position`, original first. A report without duplicates is a
    /// group of one.
    pub fn members<'a>(&'a self, position: &'a usize) -> &'a [usize] {
        let group = self.group_of.get(*position).copied().flatten();
        group.map_or(std::slice::from_ref(position), |group| &self.groups[group as usize])
    }

    /// The original of the report at `position`, which may be that report.
    pub fn original(&self, position: usize) -> usize {
        self.members(&position)[0]
    }

    /// Whether two reports are in one group.
    pub fn are_joined(&self, a: usize, b: usize) -> bool {
        self.original(a) == self.original(b)
    }

    /// Whether the bug of the report at `position` had been reported before.
    pub fn has_earlier(&self, position: usize) -> bool {
        self.members(&position).iter().any(|&other| other < position)
    }

    /// The groups among the reports before `end`.
    pub fn before(&self, end: usize) -> Self {
        let groups =
            self.iter().map(|members| members.iter().copied().filter(|&at| at < end).collect::<Vec<_>>());
        groups.filter(|members| members.len() > 1).collect::<Vec<_>>().into()
    }

    /// Each group of two or more.
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        self.groups.iter().map(Vec::as_slice)
    }
}

impl From<Vec<Vec<usize>>> for Groups {
    fn from(groups: Vec<Vec<usize>>) -> Self {
        let mut group_of = vec![None; groups.iter().flatten().max().map_or(0, |newest| newest + 1)];
        for (group, members) in (0..).zip(&groups) {
            members.iter().for_each(|&at| group_of[at] = Some(group));
        }
        Self { groups, group_of }
    }
}

/// Union-find in which a set's root is its smallest member.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn root(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reports named by their position, each with the given links.
    fn reports(links: &[&[&str]]) -> Vec<Report> {
        let report = |(at, links): (usize, &&[&str])| Report {
            id: at.to_string(),
            duplicate_of: links.iter().map(ToString::to_string).collect(),
            ..Report::default()
        };
        links.iter().enumerate().map(report).collect()
    }

    fn groups(reports: &[Report]) -> Vec<Vec<usize>> {
        Groups::from_links(reports).groups
    }

    #[test]
    fn a_chain_leads_to_its_end_even_if_that_is_newer() {
        assert_eq!(groups(&reports(&[&["3"], &["0"], &[], &[]])), [[3, 0, 1]]);
    }

    #[test]
    fn a_cycle_leads_to_its_oldest_report() {
        assert_eq!(groups(&reports(&[&[], &["2"], &["3"], &["1"]])), [[1, 2, 3]]);
    }

    #[test]
    fn duplicates_of_one_missing_report_are_a_group() {
        assert_eq!(groups(&reports(&[&["gone"], &["lost"], &["gone"]])), [[0, 2]]);
    }

    #[test]
    fn a_link_to_itself_joins_nothing() {
        assert!(groups(&reports(&[&["0"], &[]])).is_empty());
    }

    #[test]
    fn an_open_original_comes_before_a_fixed_one() {
        let mut reports = reports(&[&[], &[], &["0", "1"]]);
        reports[0].status = Some(Status::Fixed);
        reports[1].status = Some(Status::Open);
        assert_eq!(groups(&reports), [[1, 0, 2]]);
    }
}
