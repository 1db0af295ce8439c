//! What an export says of its reports outside their own records.

use std::collections::HashMap;

use dejabug_report::{Comment, Part, Report, Status};
use jiff::Timestamp;

use super::version::Calendar;
use crate::DateOrder;
use crate::dialect::Holds;
use crate::field::Field;
use crate::limits::COMMENTS;
use crate::links::{Basis, Claim};
use crate::record::Record;
use crate::status::is_version;

/// Each map is by a report's id, unless it says otherwise.
#[derive(Default)]
pub struct Asides {
    comments: HashMap<String, Vec<Comment>>,
    /// The links that those claim.
    remarks: Vec<Claim>,
    /// The rows of files of links.
    links: Vec<Claim>,
    /// When it was last reopened or unmarked as a duplicate.
    undone_at: HashMap<String, Timestamp>,
    /// Whether it was a commit that closed it last.
    is_fixed: HashMap<String, bool>,
    /// Titles, by the milestone's address.
    milestones: HashMap<String, String>,
    /// The addresses of private projects. One without an address is that of every report.
    private_projects: Vec<Option<String>>,
}

impl Asides {
    pub fn read(&mut self, record: &Record, dates: Option<DateOrder>) {
        let url = || record.word(Field::Url).map(str::to_owned);
        match (record.dialect.table.holds, record.subject()) {
            (Holds::Comment, Some(id)) => {
                self.remarks.extend(record.claims(&id));
                let comments = Calendar::new(dates).comments(record.comments().unwrap_or_default());
                self.comments.entry(id).or_default().extend(comments);
            }
            (Holds::Event, Some(id)) => match record.word(Field::Status) {
                Some("closed") => _ = self.is_fixed.insert(id, record.says_yes(Field::FixedBy)),
                Some("reopened" | "unmarked_as_duplicate") => {
                    self.undo(&id, record.last_time(Field::Created))
                }
                _ => {}
            },
            (Holds::Link, _) => self.links.extend(record.id().iter().flat_map(|id| record.claims(id))),
            (Holds::Milestone, _) => {
                self.milestones.extend(url().zip(record.word(Field::Title).map(str::to_owned)));
            }
            (Holds::Project, _) if record.is_of_private_repository() => self.private_projects.push(url()),
            _ => {}
        }
    }

    /// Voids the remarks on a report until a time.
    pub fn undo(&mut self, id: &str, time: Option<Timestamp>) {
        if let Some(time) = time {
            self.undone_at.entry(id.to_owned()).and_modify(|it| *it = time.max(*it)).or_insert(time);
        }
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    pub fn is_of_private_project(&self, report: &Report) -> bool {
        let has = |project: &str| {
            report.url.as_ref().and_then(|it| it.strip_prefix(project)).is_some_and(|it| it.starts_with('/'))
        };
        self.private_projects.iter().any(|project| project.as_deref().is_none_or(has))
    }

    /// Gives a report all that belongs to it, but for its links.
    pub fn complete(&mut self, report: &mut Report) {
        if let Some(mut comments) = self.comments.remove(&report.id).filter(|_| !report.knows(Part::Comments))
        {
            comments.sort_by_key(|it| it.created);
            comments.truncate(COMMENTS);
            report.comments = comments;
            report.unknown.retain(|&part| part != Part::Comments);
        }
        if report.status == Some(Status::Closed) && self.is_fixed.get(&report.id) == Some(&true) {
            report.status = Some(Status::Fixed);
        }
        if let Some(address) = report.fixed_in.take_if(|it| it.contains("://")) {
            report.fixed_in = self.milestones.get(&address).filter(|it| is_version(it)).cloned();
        }
    }

    /// The reports' own claims and these, less those that were undone. `ids` are by their aliases.
    pub fn join_claims(self, own: Vec<Claim>, ids: &HashMap<String, String>) -> Vec<Claim> {
        let id = |name: String| ids.get(&name).cloned().unwrap_or(name);
        let links = (self.links.into_iter()).map(|it| Claim {
            duplicate: id(it.duplicate),
            original: id(it.original),
            ..it
        });
        let stands = |claim: &Claim| match claim.basis {
            Basis::Remark { at: Some(at), .. } => {
                self.undone_at.get(&claim.duplicate).is_none_or(|&it| it < at)
            }
            _ => true,
        };
        own.into_iter().chain(links).chain(self.remarks).filter(stands).collect()
    }
}
