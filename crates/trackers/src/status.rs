//! From the many ways in which trackers say where a report stands to the four statuses.

use dejabug_report::Status;

use crate::language;
use crate::node::Node;

/// What a record says of its state.
pub struct Signs<'a> {
    pub state: Option<&'a str>,
    pub category: Option<&'a str>,
    pub resolution: Option<&'a str>,
    pub is_closed: Option<bool>,
    /// It may be left from before a reopening, so a state that is known to be open outweighs it.
    pub has_closing_date: bool,
    /// Whether its tracker would show in some other way that it is closed.
    pub would_tell: bool,
}

impl Signs<'_> {
    pub fn status(&self) -> Option<Status> {
        let by_category = self.category.and_then(of_state).map(|it| it != Status::Open);
        let is_closed = self.is_closed.or(by_category);
        let state = self.state.and_then(of_state);
        let resolution = self.resolution.map(of_resolution).filter(|&it| it != Status::Open);
        if is_closed == Some(false) || (is_closed.is_none() && state == Some(Status::Open)) {
            return Some(Status::Open);
        }
        let closed = (is_closed.is_some() || self.has_closing_date).then_some(Status::Closed);
        let open = (self.state.is_some() && self.would_tell).then_some(Status::Open);
        resolution.or(state.filter(|&it| it != Status::Open)).or(closed).or(open)
    }
}

/// A state may go on to say more, as `closed-fixed` and `Open (confirmed)` do.
pub fn of_state(state: &str) -> Option<Status> {
    let whole = |word| meaning(word, [Status::Closed, Status::Fixed]);
    whole(state).or_else(|| {
        let (head, tail) = state.split_once(|c: char| !c.is_alphabetic())?;
        match whole(head).filter(|_| !head.is_empty())? {
            Status::Closed => {
                Some(of_resolution(tail)).filter(|&it| it != Status::Open).or(Some(Status::Closed))
            }
            other => Some(other).filter(|&it| it != Status::Fixed),
        }
    })
}

/// One of a site's own, such as "Cannot Reproduce", still closes. GitHub's `completed` does no more,
/// since that is its default and proves no fix.
fn of_resolution(resolution: &str) -> Status {
    meaning(resolution, [Status::Fixed, Status::Closed]).unwrap_or(Status::Closed)
}

/// Sites number their states, as in "3 - Closed". Of two meanings, the first in `preferred` counts.
fn meaning(word: &str, preferred: [Status; 2]) -> Option<Status> {
    let word = word.trim_matches(|c: char| c.is_ascii() && !c.is_alphabetic());
    let means = |&status: &Status| match status {
        Status::Open => word.is_empty() || language::means(word, "open"),
        Status::Fixed => language::means(word, "fixed"),
        Status::Closed => language::means(word, "closed") || language::means(word, "rejected"),
        Status::Duplicate => language::means(word, "duplicate"),
    };
    [Status::Open, Status::Duplicate].into_iter().chain(preferred).find(means)
}

/// Such as `duplicate` and `resolution: duplicate`, but not `possible duplicate`.
pub fn is_duplicates_label(label: &str) -> bool {
    const DOUBTS: [&str; 8] =
        ["not", "non", "maybe", "possible", "possibly", "potential", "likely", "probable"];
    let mut words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.next_back().is_some_and(|last| language::means(last, "duplicate"))
        && !words.any(|word| DOUBTS.iter().any(|doubt| word.eq_ignore_ascii_case(doubt)))
}

/// Whether a value sets a flag. Any but a "no" does, since a security level or a group has any name.
pub fn is_yes(word: &str) -> bool {
    !["", "0", "0.0"].contains(&word) && !language::means(word, "no")
}

/// Whether a view state of Mantis, for a report or a note, is any but the public one.
pub fn hides(view_state: &Node) -> bool {
    const PUBLIC: &str = "10";
    let word = view_state.text_of(&["id", "name"]).unwrap_or(view_state.text.trim());
    word != PUBLIC && is_yes(word)
}

/// Whether a milestone stands for a release, unlike "Backlog" and Bugzilla's "---".
pub fn is_version(milestone: &str) -> bool {
    milestone.contains(char::is_numeric)
}
