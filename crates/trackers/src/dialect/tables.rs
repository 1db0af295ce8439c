//! What each tracker calls its fields. Names are compared as [`Name`](crate::node::Name) does, and a
//! space parts one from the next. Of a field's names the first that has a value counts.

use dejabug_report::Markup;

use crate::field::Field::{self, *};

pub struct Table {
    pub tracker: &'static str,
    /// A record is this tracker's if it has all the names of one of these.
    pub signs: &'static [&'static str],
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
    pub first_comment_is_body: bool,
    /// How to get an export that has duplicate links.
    pub for_links: &'static str,
}

/// Report files, and any other export with the usual names.
pub const USUAL: Table = Table {
    tracker: "",
    signs: &[""],
    fields: &[
        (Id, "id key issue_key issue_id bug_id ticket_id ticket number issue_number # no"),
        (Title, "title summary subject short_desc short_description headline issue_title bug_title name"),
        (Body, "body description details repro_steps content text"),
        (
            Created,
            "created created_at created_at_utc created_on created_date creation_time creation_ts creation_date \
             date_created opened opened_at open_date reported date time",
        ),
        (
            Updated,
            "updated updated_at updated_at_utc updated_on last_updated last_change_time delta_ts changed_date \
             changed changetime modified last_modified",
        ),
        (
            Resolved,
            "resolved resolved_at resolved_date resolution_date cf_last_resolved closed_at closed_at_utc closed_on \
             closed_date completed canceled closed",
        ),
        (Status, "status status.name state bug_status"),
        (Resolution, "resolution resolution.name state_reason"),
        (IsClosed, "closed is_closed status.is_closed"),
        (ClosedAt, "closed_at closed_at_utc closed_on canceled completed"),
        (DuplicateOf, "duplicate_of dupe_of dup_of dup_id duplicate_id"),
        (Component, "component components components.name category category.name"),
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
    first_comment_is_body: false,
    for_links: "add a \"duplicate_of\" field with the original's id, or name yours with --map duplicate_of=NAME",
};

const GITHUB_COMMENTS: &str = "comments comments.nodes comment_data comments_data";

const GITHUB: Table = Table {
    tracker: "GitHub",
    signs: &["number title state", "number title url", "number title html_url", "number title created_at"],
    fields: &[
        (Id, "number"),
        (Url, "html_url url"),
        (Home, "html_url url"),
        (Labels, "labels labels.name labels.nodes.name"),
        (DuplicateOf, "duplicate_of.html_url duplicate_of.url duplicate_of"),
        (Comments, GITHUB_COMMENTS),
        (Remarks, GITHUB_COMMENTS),
        (
            FixedBy,
            "timeline_items.nodes.closer[typename~commit] timeline_items.nodes.closer[merged~true] \
             closed_by_pull_requests_references.url closed_by_pull_requests_references.nodes[merged~true] \
             event_data[event~closed].commit_id events[event~closed].commit_id timeline[event~closed].commit_id",
        ),
        (PullRequest, "pull_request head_ref_name merge_commit_sha"),
        (PrivateRepository, "repository.private repository.is_private"),
    ],
    markup: Markup::Markdown,
    for_links: "use `dejabug pull https://github.com/OWNER/REPO`, or export the comments too",
    ..USUAL
};

/// In the order in which they are tried.
pub const TABLES: [Table; 10] = [
    GITHUB,
    // A page of a repository's comments, which holds no reports.
    Table { signs: &["issue_url body"], fields: &[(CommentOn, "issue_url"), (Home, "html_url")], ..GITHUB },
    Table {
        tracker: "GitLab",
        signs: &["iid title", "issue_id title confidential"],
        fields: &[
            (Id, "iid issue_id"),
            (Url, "web_url url"),
            (Home, "_links.self web_url"),
            (DuplicateOf, "_links.closed_as_duplicate_of"),
            (Comments, "notes"),
            (Remarks, "notes"),
        ],
        hides_links: true,
        has_private_reports: true,
        markup: Markup::Markdown,
        for_links: "use `dejabug pull` with GITLAB_TOKEN set, since GitLab names originals only to signed-in callers",
        ..USUAL
    },
    Table { signs: &["key summary link"], is_rendered: true, ..JIRA },
    JIRA,
    Table {
        tracker: "Bugzilla",
        signs: &[
            "bug_id short_desc",
            "bug_id summary",
            "bug_id error",
            "summary creation_time",
            "summary is_open",
        ],
        fields: &[
            (Id, "bug_id id"),
            (Comments, "long_desc comments"),
            (Site, "urlbase"),
            // Its `url` is the page on which the bug shows.
            (Url, ""),
            (IsOpen, "is_open"),
            (DuplicatedBy, "duplicates"),
            (Private, "group groups error"),
        ],
        has_private_reports: true,
        first_comment_is_body: true,
        page: "/show_bug.cgi?id=",
        for_links: "export the search as XML, or use `dejabug pull`; Bugzilla's CSV has no column for the original",
        ..USUAL
    },
    Table {
        tracker: "Redmine",
        signs: &["subject tracker", "# subject status priority"],
        fields: &[
            (DuplicateOf, "relations[relation_type~duplicates].issue_to_id"),
            (DuplicatedBy, "relations[relation_type~duplicates].issue_id"),
            (Remarks, "related_issues"),
            (Comments, "journals"),
        ],
        has_private_reports: true,
        markup: Markup::Markdown,
        for_links: "add include=relations and status_id=* to the request",
        ..USUAL
    },
    Table {
        tracker: "Linear",
        signs: &["team title cycle_number"],
        markup: Markup::Markdown,
        for_links: "export again: Linear's newer CSV has a \"Duplicate of\" column",
        fields: &[],
        ..USUAL
    },
    Table {
        tracker: "Trac",
        signs: &["summary owner milestone", "summary owner reporter", "ticket summary"],
        markup: Markup::Trac,
        for_links: "Trac has no field for the original; if your site added one, name it with --map duplicate_of=NAME",
        fields: &[],
        ..USUAL
    },
    USUAL,
];

const JIRA: Table = Table {
    tracker: "Jira",
    signs: &["key fields", "issue_key summary"],
    fields: &[
        (Id, "key issue_key"),
        (Title, "summary"),
        (Site, "self"),
        (Category, "status.status_category.key status_category.key status_category"),
        (
            DuplicateOf,
            "outward_issue_link_duplicate outward_issue_link_duplicates \
             issuelinks[type/name~duplicat].outward_issue.key \
             issuelinks.issuelinktype[name~duplicat].outwardlinks.issuelink.issuekey",
        ),
        (
            DuplicatedBy,
            "inward_issue_link_duplicate inward_issue_link_duplicates \
             issuelinks[type/name~duplicat].inward_issue.key \
             issuelinks.issuelinktype[name~duplicat].inwardlinks.issuelink.issuekey",
        ),
        (Comments, "comment.comments comments.comment comment"),
        (Private, "security_level security"),
    ],
    has_private_reports: true,
    markup: Markup::Jira,
    page: "/browse/",
    links_run_either_way: true,
    for_links: "export all fields, not the current ones, or use `dejabug pull`",
    ..USUAL
};
