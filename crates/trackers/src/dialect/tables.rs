//! What each tracker calls its fields, where that is not [usual](USUAL).

use dejabug_report::Markup;

use super::table::{Holds, Table, USUAL};
use crate::field::Field::*;

/// In the order in which they are tried.
pub const TABLES: &[Table] = &[
    // A backup's milestones and discussions.
    Table {
        signs: &["number title open_issues", "number title category answer", "number title upvote_count"],
        holds: Holds::Other,
        ..GITHUB
    },
    Table {
        tracker: "Gitea",
        signs: &["number title original_author"],
        for_links: "use `dejabug pull`",
        ..GITHUB
    },
    GITHUB,
    // A page of a repository's comments.
    Table {
        signs: &["issue_url body"],
        holds: Holds::Comment,
        fields: &[(Subject, "issue_url"), (Home, "html_url")],
        ..GITHUB
    },
    MIGRATION,
    Table {
        signs: &["type=issue_comment url"],
        holds: Holds::Comment,
        fields: &[(Subject, "issue"), (Home, "url")],
        ..MIGRATION
    },
    Table {
        signs: &["type=issue_event url"],
        holds: Holds::Event,
        fields: &[(Subject, "issue"), (Status, "event"), (FixedBy, "commit_id")],
        ..MIGRATION
    },
    Table { signs: &["type=milestone url title"], holds: Holds::Milestone, fields: &[], ..MIGRATION },
    Table {
        signs: &["type=repository url private"],
        holds: Holds::Project,
        fields: &[(PrivateRepository, "private")],
        ..MIGRATION
    },
    // A project export's milestones.
    Table { signs: &["iid title due_date !confidential !author_id !author"], holds: Holds::Other, ..GITLAB },
    GITLAB,
    Table {
        signs: &["visibility_level !title", "issues_access_level"],
        holds: Holds::Project,
        fields: &[(AccessLevel, "visibility_level issues_access_level"), (Url, "")],
        ..GITLAB
    },
    Table { signs: &["key summary link"], is_rendered: true, ..JIRA },
    JIRA,
    BUGZILLA,
    MANTIS,
    REDMINE,
    SOURCEFORGE,
    BITBUCKET,
    Table {
        signs: &["issue content created_on"],
        holds: Holds::Comment,
        fields: &[(Subject, "issue")],
        ..BITBUCKET
    },
    LINEAR,
    TRAC,
    LINKS,
    // Such a file may as well list each report's duplicates, or each link from both ends.
    Table {
        signs: &["duplicate_id", "duplicate_ids", "duplicate", "duplicates"],
        fields: &[(DuplicateOf, "duplicate_id duplicate_ids duplicate duplicates")],
        links_run_either_way: true,
        ..LINKS
    },
    USUAL,
];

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
            "timeline_items.nodes.closer[typename=commit] timeline_items.nodes.closer[merged=true] \
             closed_by_pull_requests_references.url closed_by_pull_requests_references.nodes[merged=true] \
             event_data[event=closed].commit_id events[event=closed].commit_id timeline[event=closed].commit_id",
        ),
        (
            UndoneAt,
            "timeline_items.nodes[typename=unmarkedasduplicateevent].created_at \
             timeline_items.nodes[typename=reopenedevent].created_at \
             event_data[event=unmarked_as_duplicate].created_at event_data[event=reopened].created_at \
             events[event=unmarked_as_duplicate].created_at events[event=reopened].created_at \
             timeline[event=unmarked_as_duplicate].created_at timeline[event=reopened].created_at",
        ),
        (PullRequest, "pull_request head_ref_name merge_commit_sha diff_url head"),
        (PrivateRepository, "repository.private repository.is_private"),
    ],
    markup: Markup::Markdown,
    for_links: "use `dejabug pull https://github.com/OWNER/REPO`, or export the comments too",
    ..USUAL
};

/// GitHub's migration archive, which is also its export of an account's data.
const MIGRATION: Table = Table {
    signs: &["type=issue url repository~://", "type=pull_request url repository~://"],
    fields: &[(Id, "url"), (Home, "url"), (PullRequest, "type=pull_request")],
    names_by_address: true,
    ..GITHUB
};

const GITLAB: Table = Table {
    tracker: "GitLab",
    signs: &["iid title", "issue_id title confidential"],
    fields: &[
        (Id, "iid issue_id"),
        (Url, "web_url url"),
        (Home, "_links.self web_url"),
        (Labels, "labels labels.name label_links label_links.label.title"),
        (DuplicateOf, "_links.closed_as_duplicate_of"),
        (Comments, "notes"),
        (Remarks, "notes"),
        (FixedBy, "resource_state_events[state=closed].source_commit"),
        (UndoneAt, "resource_state_events[state=reopened].created_at"),
        (PullRequest, "source_branch"),
        (AccessLevel, "visibility_level project_feature.issues_access_level"),
    ],
    hides_links: true,
    has_private_reports: true,
    markup: Markup::Markdown,
    for_links: "use `dejabug pull` with GITLAB_TOKEN set, since GitLab names originals only to signed-in callers",
    ..USUAL
};

const JIRA: Table = Table {
    tracker: "Jira",
    signs: &["key fields", "issue_key summary", "issue_id summary security_level"],
    fields: &[
        (Id, "key issue_key issue_id"),
        (Alias, "issue_id id"),
        (Title, "summary"),
        (Site, "self"),
        (ClosedAt, "resolved resolution_date"),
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

const BUGZILLA: Table = Table {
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
};

const MANTIS: Table = Table {
    tracker: "Mantis",
    signs: &[
        "summary view_status",
        "summary view_state",
        "summary reproducibility status resolution",
        "summary date_submitted reproducibility",
    ],
    fields: &[
        // Its column `#` counts the notes.
        (Id, "id"),
        (Site, "urlbase"),
        (Labels, "tags tags.name"),
        (DuplicateOf, "duplicate_id relationships[type/name=duplicate-of].issue.id"),
        (DuplicatedBy, "relationships[type/name=has-duplicate].issue.id"),
        (Comments, "notes bugnotes.bugnote"),
    ],
    has_private_reports: true,
    joins_comments: true,
    pads_ids: true,
    page: "/view.php?id=",
    for_links: "add duplicate_id to the CSV columns under My Account, Manage Columns",
    ..USUAL
};

const REDMINE: Table = Table {
    tracker: "Redmine",
    signs: &[
        "subject tracker",
        "# subject status priority",
        "# subject issue_type",
        "# subject related_issues",
    ],
    fields: &[
        (FixedIn, "fixed_version fixed_version.name target_version planned_version"),
        (DuplicateOf, "relations[relation_type=duplicates].issue_to_id"),
        (DuplicatedBy, "relations[relation_type=duplicates].issue_id"),
        (Relations, "related_issues"),
        (Comments, "journals"),
    ],
    has_private_reports: true,
    markup: Markup::Markdown,
    fixes_by_version: true,
    most_rows: Some(500),
    for_links: "use `dejabug pull`, or export the CSV with all columns",
    ..USUAL
};

const SOURCEFORGE: Table = Table {
    tracker: "SourceForge",
    signs: &["ticket_num summary"],
    fields: &[
        (Id, "ticket_num"),
        (ClosedStates, "closed_status_names"),
        (FixedIn, "custom_fields._milestone"),
        (Comments, "discussion_thread.posts"),
        (Remarks, "discussion_thread.posts"),
    ],
    has_private_reports: true,
    markup: Markup::Markdown,
    for_links: "SourceForge has no field for the original, so only a comment such as \"Duplicate of #4\" names one",
    ..USUAL
};

const BITBUCKET: Table = Table {
    tracker: "Bitbucket",
    signs: &["title kind content created_on"],
    fields: &[(Body, "content content.raw"), (Url, "links.html.href"), (Home, "links.html.href")],
    fixes_by_version: true,
    markup: Markup::Markdown,
    for_links: "use Export in the settings of the repository's issues, which has the comments too",
    ..USUAL
};

const LINEAR: Table = Table {
    tracker: "Linear",
    signs: &["team title cycle_number"],
    fields: &[],
    markup: Markup::Markdown,
    for_links: "export again: Linear's newer CSV has a \"Duplicate of\" column",
    ..USUAL
};

const TRAC: Table = Table {
    tracker: "Trac",
    signs: &["summary owner milestone", "summary owner reporter", "ticket summary"],
    fields: &[(Home, "url"), (Remarks, "comments")],
    markup: Markup::Trac,
    for_links: "use `dejabug pull`, which reads the comments, or name your site's field with --map duplicate_of=NAME",
    ..USUAL
};

/// A file of links, beside one of reports.
const LINKS: Table = Table {
    signs: &["duplicate_of", "dupe_of", "dup_of", "dup_id", "original", "original_id", "master", "master_id"],
    holds: Holds::Link,
    fields: &[
        (Id, "duplicate duplicate_id dupe id key issue_key issue_id issue bug_id ticket_id ticket number #"),
        (DuplicateOf, "duplicate_of dupe_of dup_of dup_id original original_id master master_id"),
    ],
    ..USUAL
};
