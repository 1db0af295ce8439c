//! What a table says of a tracker's records, and the usual names of their fields.
//!
//! A name is a [`Path`](crate::node::Path), and a space parts one from the next. Of a field's names the
//! first that has a value counts.

use dejabug_report::Markup;

use crate::field::Field::{self, *};

/// What a record is. Some exports keep a report's parts in lists or files of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Report,
    Comment,
    /// That a report was closed, reopened or the like.
    Event,
    /// The ids of two reports.
    Link,
    Milestone,
    /// Who may see the project.
    Project,
    /// Something else, which has a title as a report does.
    Other,
}

pub struct Table {
    pub tracker: &'static str,
    /// A record is this tracker's if it has all the names of one of these, and none that follows a `!`.
    pub signs: &'static [&'static str],
    pub holds: Holds,
    /// The fields whose names differ from those of [`USUAL`].
    pub fields: &'static [(Field, &'static str)],
    /// What reporters type.
    pub markup: Markup,
    /// Whether the export has rendered that as HTML.
    pub is_rendered: bool,
    /// What follows the site's address in that of a report, before its id.
    pub page: &'static str,
    /// Whether reporters choose a link's direction, and so often get it wrong.
    pub links_run_either_way: bool,
    /// Whether a link that is missing may only be hidden from the exporter.
    pub hides_links: bool,
    /// Whether it has private reports beside public ones.
    pub has_private_reports: bool,
    /// Whether it has no state for "fixed", and a version lists its closed reports as its changes.
    pub fixes_by_version: bool,
    pub first_comment_is_body: bool,
    /// Whether a table has all of a report's comments in one cell.
    pub joins_comments: bool,
    /// Whether it fills ids up with zeros, and writes only zeros for none.
    pub pads_ids: bool,
    /// Whether an id or a label is the last part of an address.
    pub names_by_address: bool,
    /// The rows at which it cuts a table off without a word, unless its administrator says otherwise.
    pub most_rows: Option<usize>,
    /// How to get an export that has duplicate links.
    pub for_links: &'static str,
}

/// Report files, and any other export with the usual names.
pub const USUAL: Table = Table {
    tracker: "",
    signs: &[""],
    holds: Holds::Report,
    fields: &[
        (Id, "id key issue_key issue_id bug_id ticket_id ticket number issue_number # no"),
        (Title, "title summary subject short_desc short_description headline issue_title bug_title name"),
        (Body, "body description details repro_steps content text"),
        (
            Created,
            "created created_at created_at_utc created_on created_date creation_time creation_ts creation_date \
             date_created date_submitted opened opened_at open_date reported date time",
        ),
        (
            Updated,
            "updated updated_at updated_at_utc updated_on last_updated last_change_time delta_ts changed_date \
             changed changetime modified mod_date last_modified",
        ),
        (
            Resolved,
            "resolved resolved_at resolved_date resolution_date cf_last_resolved closed_at closed_at_utc closed_on \
             closed_date completed canceled closed",
        ),
        (Status, "status status.name state bug_status"),
        (Resolution, "resolution resolution.name state_reason"),
        (IsClosed, "closed is_closed status.is_closed"),
        (ClosedAt, "closed_at closed_at_utc closed_on closed canceled completed"),
        (DuplicateOf, "duplicate_of dupe_of dup_of dup_id duplicate_id"),
        (Component, "component component.name components components.name category category.name"),
        (
            FixedIn,
            "fixed_in fixed_in_version fixed_in_version.name cf_fixed_in fix_version fix_versions fix_versions.name \
             fixed_version fixed_version.name target_version target_version.name target_milestone milestone \
             milestone.title milestone.name",
        ),
        (Product, "product"),
        (Labels, "labels labels.name labels.label tags"),
        (Comments, "comments"),
        (Url, "url html_url web_url link"),
        (
            Private,
            "private is_private confidential is_confidential restricted security_level visibility internal",
        ),
        (ViewState, "view_status view_state"),
        (PrivateRepository, "private_repository"),
        (Unknown, "unknown"),
        (PrivacyFields, "privacy_fields"),
        (TypedIn, "typed_in"),
        (Notes, "pulled.reports withheld partial_export"),
    ],
    markup: Markup::Plain,
    is_rendered: false,
    page: "",
    links_run_either_way: false,
    hides_links: false,
    has_private_reports: false,
    fixes_by_version: false,
    first_comment_is_body: false,
    joins_comments: false,
    pads_ids: false,
    names_by_address: false,
    most_rows: None,
    for_links: "add a \"duplicate_of\" field with the original's id, or name yours with --map duplicate_of=NAME",
};
