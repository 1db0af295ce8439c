//! From the many ways in which trackers say where a report stands to the four statuses.

use dejabug_report::Status;

/// States and resolutions that mean the same everywhere, in lower case and with letters only.
/// GitHub's `completed` is merely closed, since that is its default and proves no fix.
const MEANINGS: [(Status, &[&str]); 4] = [
    (Status::Duplicate, &["duplicate", "duplicated", "dup", "dupe"]),
    (Status::Fixed, &["fixed", "done", "implemented", "delivered", "released"]),
    (
        Status::Closed,
        &[
            "closed",
            "resolved",
            "verified",
            "completed",
            "canceled",
            "cancelled",
            "rejected",
            "declined",
            "invalid",
            "wontfix",
            "wontdo",
        ],
    ),
    (
        Status::Open,
        &[
            "",
            "open",
            "opened",
            "new",
            "reopened",
            "unresolved",
            "unconfirmed",
            "confirmed",
            "assigned",
            "accepted",
            "active",
            "triage",
            "backlog",
            "todo",
            "inprogress",
            "inreview",
            "indeterminate",
        ],
    ),
];

/// What a record says of its state.
pub struct Signs<'a> {
    pub state: Option<&'a str>,
    pub category: Option<&'a str>,
    pub resolution: Option<&'a str>,
    pub is_closed: Option<bool>,
    pub has_closing_date: bool,
    /// Whether its tracker would show in some other way that it is closed.
    pub would_tell: bool,
}

impl Signs<'_> {
    pub fn status(&self) -> Option<Status> {
        let by_category = self.category.and_then(meaning).map(|it| it != Status::Open);
        let is_closed = self.is_closed.or(by_category);
        let state = self.state.and_then(meaning);
        // A resolution of a site's own, such as "Cannot Reproduce", still closes.
        let resolution =
            self.resolution.map(|it| meaning(it).unwrap_or(Status::Closed)).filter(|&it| it != Status::Open);
        if is_closed == Some(false) || (is_closed.is_none() && state == Some(Status::Open)) {
            return Some(Status::Open);
        }
        let closed = (is_closed.is_some() || self.has_closing_date).then_some(Status::Closed);
        let open = (self.state.is_some() && self.would_tell).then_some(Status::Open);
        resolution.or(state.filter(|&it| it != Status::Open)).or(closed).or(open)
    }
}

pub fn meaning(word: &str) -> Option<Status> {
    let word = word.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    MEANINGS.iter().find(|(_, words)| words.contains(&word.as_str())).map(|it| it.0)
}

/// Whether a value sets a flag. Any but these does, since a security level or a group has any name.
pub fn is_yes(word: &str) -> bool {
    const NOES: [&str; 10] = ["", "false", "no", "n", "0", "0.0", "public", "everyone", "all", "external"];
    !NOES.iter().any(|no| word.eq_ignore_ascii_case(no))
}

/// Whether a milestone stands for a release, and not for the lack of one.
pub fn is_version(milestone: &str) -> bool {
    const NONE: &str = "backlog future icebox later next none someday tbd triage undecided unknown unplanned \
                        unscheduled unspecified wishlist";
    let mut words =
        milestone.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some()
        && (milestone.contains(char::is_numeric)
            || !words.any(|word| NONE.split_whitespace().any(|it| word.eq_ignore_ascii_case(it))))
}
