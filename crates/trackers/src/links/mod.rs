//! Duplicate links: finding them in comments and addresses, and deciding which way they run.

mod wording;

use std::collections::{HashMap, HashSet};

use dejabug_report::{Part, Report, Status};
use jiff::Timestamp;

pub use wording::{Statement, relation, statements};

/// What a record says: that one report duplicates another. Either may be absent from the export.
pub struct Claim {
    pub duplicate: String,
    pub original: String,
    pub basis: Basis,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    /// The tracker's own field.
    Field,
    /// A link that may run the wrong way.
    EitherWay,
    /// A comment, with its time.
    Remark { at: Option<Timestamp>, is_hedged: bool },
}

/// What comes between a project's address and a report's number.
const PAGES: [&str; 3] = ["/issues/", "/work_items/", "/ticket/"];

/// The id that `#4`, `owner/repo#4` or an issue's address stands for, in a report with the addresses
/// `homes`. A reference to another project stays whole, and so names no report of this one.
pub fn id_of<'a>(reference: &'a str, homes: &[&str]) -> &'a str {
    fn parts(address: &str) -> Option<(&str, &str)> {
        let (project, number) = PAGES.iter().find_map(|page| address.rsplit_once(page))?;
        Some((project.trim_end_matches("/-"), number))
    }
    let Some((project, number)) = parts(reference).or(reference.rsplit_once('#')) else { return reference };
    let is_home = |home: &&str| {
        let project =
            project.trim_start_matches("https:").trim_start_matches("http:").trim_start_matches('/');
        parts(home).is_some_and(|it| it.0.to_lowercase().ends_with(&format!("/{}", project.to_lowercase())))
    };
    if project.is_empty() || homes.iter().any(is_home) { number } else { reference }
}

/// Gives each link to its duplicate.
///
/// Where a link may run either way and only one of its ends was resolved as a duplicate, that end is
/// the duplicate. A comment counts only for a report that was closed without a fix, and a hedged one
/// only for a report that is known to be a duplicate, but not of which.
pub fn settle(reports: &mut [Report], position_of: &HashMap<String, usize>, mut claims: Vec<Claim>) {
    claims.retain(|it| it.duplicate != it.original);
    claims.sort_by_key(|it| matches!(it.basis, Basis::Remark { is_hedged: true, .. }));
    let mut settled = HashSet::new();
    for Claim { duplicate, original, basis } in &claims {
        let is_resolved_so =
            |id| position_of.get(id).is_some_and(|&at| reports[at].status == Some(Status::Duplicate));
        let is_backwards =
            *basis == Basis::EitherWay && is_resolved_so(original) && !is_resolved_so(duplicate);
        let (duplicate, original) = if is_backwards { (original, duplicate) } else { (duplicate, original) };
        let Some(report) = position_of.get(duplicate).map(|&at| &mut reports[at]) else { continue };
        let is_believed = match basis {
            Basis::Field => true,
            Basis::EitherWay => !settled.contains(&(original, duplicate)),
            Basis::Remark { is_hedged: false, .. } => {
                !matches!(report.status, Some(Status::Open | Status::Fixed))
            }
            Basis::Remark { .. } => {
                report.status == Some(Status::Duplicate) && report.duplicate_of.is_empty()
            }
        };
        if is_believed && settled.insert((duplicate, original)) {
            report.duplicate_of.push(original.clone());
            report.unknown.retain(|&part| part != Part::DuplicateOf);
            if matches!(basis, Basis::Remark { .. }) {
                report.status = report.status.and(Some(Status::Duplicate));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_to_another_project_names_no_report_of_this_one() {
        let id = |reference| id_of(reference, &["https://example.org/acme/app/issues/9"]);
        assert_eq!(["#4", "Acme/app#4", "https://example.org/acme/app/issues/4", "4"].map(id), ["4"; 4]);
        for foreign in ["acme/site#4", "me/app#4", "https://example.org/acme/app.io/issues/4"] {
            assert_eq!(id(foreign), foreign);
        }
    }
}
