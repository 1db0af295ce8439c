/// What a record can say. A variant's name in snake case is the one that `--map` takes.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumCount)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Id,
    /// Another id, by which a file of links may name it.
    Alias,
    Title,
    Body,
    Created,
    Updated,
    Resolved,
    Product,
    Component,
    Labels,
    /// A fix version or a milestone.
    FixedIn,
    Comments,
    Url,
    /// An address from which the site's can be cut.
    Site,
    /// Addresses of the report, by which a link is known to stay in its project.
    Home,

    Status,
    /// Jira's grouping of a site's own states.
    Category,
    Resolution,
    IsOpen,
    IsClosed,
    ClosedAt,
    /// The names of its tracker's closed states, with spaces between them.
    ClosedStates,
    /// The commit or the merged pull request that closed it.
    FixedBy,

    DuplicateOf,
    DuplicatedBy,
    /// Redmine's list of links in words, such as "Has duplicate #9, Related to #3".
    Relations,
    /// Texts that may say "Duplicate of #4".
    Remarks,
    /// When it was reopened or unmarked as a duplicate, which voids the remarks until then.
    UndoneAt,
    /// The record is itself a comment or an event, of this report.
    Subject,

    PullRequest,
    Private,
    /// Mantis's word or number for who may see it.
    ViewState,
    /// The tracker's own labels, among which `confidential` counts whatever `--map labels` says.
    OwnLabels,
    /// The fields that `--map private` names.
    MappedPrivate,
    PrivateRepository,
    /// GitLab's number for who may see a project, or its issues.
    AccessLevel,

    /// A report file's list of what its export lacked.
    Unknown,
    /// Its list of the fields that were mapped to `private`.
    PrivacyFields,
    /// The markup that was taken out of its body.
    TypedIn,
    /// What a report file says of itself.
    Notes,
}

impl Field {
    /// Those that `--map` can name.
    pub const MAPPABLE: [Self; 15] = [
        Self::Id,
        Self::Title,
        Self::Body,
        Self::Created,
        Self::Updated,
        Self::Resolved,
        Self::Status,
        Self::Resolution,
        Self::FixedIn,
        Self::DuplicateOf,
        Self::Component,
        Self::Labels,
        Self::Comments,
        Self::Url,
        Self::Private,
    ];
}
