//! From the address of a project, as a browser shows it, to its kind, site and name.

use std::fmt;

use percent_encoding::percent_decode_str;
use regex::Regex;
use reqwest::Url;
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::{Error, Result};

/// The trackers that can be pulled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[allow(missing_docs, reason = "they are names")]
pub enum Kind {
    GitHub,
    GitLab,
    /// Also Forgejo, which has the same API.
    Gitea,
    Jira,
    Bugzilla,
    Redmine,
    Trac,
}

/// Each kind with a pattern for its hosts, one for its other addresses, and an example. The first that fits
/// counts.
const KINDS: [(Kind, &str, &str, &str); 7] = [
    (Kind::GitHub, "github", "^$", "https://github.com/OWNER/REPO"),
    (Kind::GitLab, "gitlab", "/-/", "https://gitlab.com/GROUP/PROJECT"),
    (Kind::Gitea, r"gitea|forgejo|^codeberg\.org$", "^$", "https://SITE/OWNER/REPO"),
    (Kind::Jira, r"jira|\.atlassian\.net$", "/browse/", "https://SITE.atlassian.net/browse/KEY"),
    (Kind::Trac, r"\btrac\b", r"/(ticket/[0-9]|newticket\b)", "https://SITE/query"),
    (Kind::Bugzilla, "bugzilla", r"\.cgi", "https://SITE/buglist.cgi?product=NAME"),
    (Kind::Redmine, "redmine", "/projects/[a-z]", "https://SITE/projects/NAME"),
];
/// The first steps of the paths of a Gitea repository's pages, and of a Trac site's.
const GITEA_PAGES: [&str; 8] =
    ["issues", "pulls", "src", "labels", "milestones", "releases", "commits", "wiki"];
const TRAC_PAGES: [&str; 9] =
    ["ticket", "newticket", "query", "report", "wiki", "timeline", "roadmap", "milestone", "search"];

/// A project on a tracker.
#[derive(Clone, Debug)]
pub struct Address {
    /// The kind of tracker.
    pub kind: Kind,
    /// Where the tracker's own paths begin, with no slash at its end.
    pub(crate) site: String,
    /// `owner/repo`, a GitLab path, a Jira key, a Redmine identifier, or the query of a Bugzilla search. It is
    /// empty for a whole site.
    pub(crate) project: String,
}

impl Address {
    /// Without a `kind`, the address must show it.
    pub fn parse(text: &str, kind: Option<Kind>) -> Result<Self> {
        let url = Url::parse(&if text.contains("://") { text.to_owned() } else { format!("https://{text}") });
        let url = url.ok().filter(|it| ["http", "https"].contains(&it.scheme()));
        let url = url.ok_or_else(|| {
            Error::Address(format!("that is not an address; give one such as {}", KINDS[0].3))
        })?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::Address(
                "the address holds credentials; put a token in the environment instead".to_owned(),
            ));
        }
        let host = url.host_str().unwrap_or_default();
        let fits = |pattern, text| Regex::new(pattern).is_ok_and(|it| it.is_match(text));
        let by_host = KINDS.iter().find(|it| fits(it.1, host));
        let by_path = || KINDS.iter().find(|it| fits(it.2, url.path()));
        let kind = kind.or(by_host.or_else(by_path).map(|it| it.0)).ok_or_else(|| {
            Error::Address(format!(
                "cannot tell what tracker {host} is; say --tracker {}",
                Kind::VARIANTS.join("|")
            ))
        })?;

        let steps: Vec<&str> = url.path().split('/').filter(|step| !step.is_empty()).collect();
        let (site_steps, project) = split(kind, &steps, url.query().unwrap_or_default());
        let Some(project) = project else {
            let example = KINDS.iter().find(|it| it.0 == kind).map_or("", |it| it.3);
            return Err(Error::Address(format!("the address names no project; give one such as {example}")));
        };
        let project = match kind {
            Kind::Bugzilla => project,
            _ => percent_decode_str(project.trim_end_matches(".git")).decode_utf8_lossy().into_owned(),
        };
        let origin = url.origin().ascii_serialization().replace("//www.github.com", "//github.com");
        Ok(Self { kind, site: [&[origin.as_str()], &steps[..site_steps]].concat().join("/"), project })
    }

    /// The address of its form, with `{title}` and `{body}` in it, after the parameters of `query`. Jira's
    /// cannot be worked out. Only Bugzilla's and Trac's take a `{component}` by its name.
    pub fn new_report(&self, query: &str) -> Option<String> {
        let query = if self.kind == Kind::Bugzilla && query.is_empty() { &self.project } else { query };
        let (page, fields) = match self.kind {
            Kind::GitHub | Kind::Gitea => (format!("{self}/issues/new"), "title={title}&body={body}"),
            Kind::GitLab => {
                (format!("{self}/-/issues/new"), "issue[title]={title}&issue[description]={body}")
            }
            Kind::Redmine => {
                (format!("{self}/issues/new"), "issue[subject]={title}&issue[description]={body}")
            }
            Kind::Bugzilla => (format!("{}/enter_bug.cgi", self.site), "short_desc={title}&comment={body}"),
            Kind::Trac => (format!("{self}/newticket"), "summary={title}&description={body}"),
            Kind::Jira => return None,
        };
        let takes_component = matches!(self.kind, Kind::Bugzilla | Kind::Trac)
            && !query.split('&').any(|it| it.starts_with("component="));
        let parts = [query, fields, if takes_component { "component={component}" } else { "" }];
        Some(format!("{page}?{}", Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("&")))
    }

    /// Where its API's paths begin.
    pub(super) fn api_root(&self) -> String {
        match self.kind {
            Kind::GitHub if self.site == "https://github.com" => "https://api.github.com".to_owned(),
            Kind::GitHub | Kind::GitLab | Kind::Gitea => format!("{}/api", self.site),
            Kind::Jira | Kind::Bugzilla => format!("{}/rest", self.site),
            Kind::Redmine | Kind::Trac => self.site.clone(),
        }
    }

    /// The environment variables that may hold its token. As with `gh`, a token for github.com is
    /// not sent to another GitHub.
    pub(super) fn token_variables(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::GitHub if self.site == "https://github.com" => &["GITHUB_TOKEN", "GH_TOKEN"],
            Kind::GitHub => &["GH_ENTERPRISE_TOKEN"],
            Kind::GitLab => &["GITLAB_TOKEN"],
            Kind::Jira => &["JIRA_TOKEN"],
            Kind::Gitea => &["GITEA_TOKEN"],
            Kind::Bugzilla => &["BUGZILLA_API_KEY"],
            Kind::Redmine => &["REDMINE_API_KEY"],
            Kind::Trac => &[],
        }
    }
}

/// How many steps of a path belong to the site, and the project that the rest names.
fn split(kind: Kind, steps: &[&str], query: &str) -> (usize, Option<String>) {
    let before =
        |ends: &dyn Fn(&str) -> bool| steps.iter().position(|step| ends(step)).unwrap_or(steps.len());
    match kind {
        Kind::GitHub => (0, steps.get(..2).map(|steps| steps.join("/"))),
        Kind::GitLab => (0, Some(steps[..before(&|it| it == "-")].join("/")).filter(|it| it.contains('/'))),
        Kind::Jira => {
            let at = before(&|it| ["browse", "projects"].contains(&it));
            let key = steps.get(at + 1).and_then(|it| it.split('-').next());
            // Cloud's pages are under /jira/software, and its API is not.
            let site_steps =
                if steps.get(1).is_some_and(|it| ["software", "core", "servicedesk"].contains(it)) {
                    0
                } else {
                    at
                };
            (
                site_steps,
                key.filter(|key| key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
                    .map(str::to_uppercase),
            )
        }
        Kind::Bugzilla => {
            let filters = query.split('&');
            let filters = filters.filter(|it| it.starts_with("product=") || it.starts_with("component="));
            (before(&|it| it.ends_with(".cgi")), Some(filters.collect::<Vec<_>>().join("&")))
        }
        Kind::Gitea => {
            let end = (2..steps.len()).find(|&at| GITEA_PAGES.contains(&steps[at])).unwrap_or(steps.len());
            (end.saturating_sub(2), end.checked_sub(2).map(|start| steps[start..end].join("/")))
        }
        Kind::Redmine => {
            let at = before(&|it| ["projects", "issues"].contains(&it));
            let project = steps.get(at + 1).filter(|_| steps[at] == "projects");
            (at, Some(project.copied().unwrap_or_default().to_owned()))
        }
        Kind::Trac => (before(&|it| TRAC_PAGES.contains(&it)), Some(String::new())),
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let between = match self.kind {
            Kind::GitHub | Kind::GitLab | Kind::Gitea => "/",
            Kind::Jira => "/browse/",
            Kind::Bugzilla => "/buglist.cgi?",
            Kind::Redmine if !self.project.is_empty() => "/projects/",
            Kind::Redmine | Kind::Trac => "",
        };
        write!(out, "{}{between}{}", self.site, self.project)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_page_of_a_project_gives_its_address() {
        for (page, address) in [
            ("https://codeberg.org/acme/issues/issues/4", "https://codeberg.org/acme/issues"),
            ("https://gitea.example.org/git/acme/app/", "https://gitea.example.org/git/acme/app"),
            ("https://example.org/r/projects/app/issues/new", "https://example.org/r/projects/app"),
            ("https://redmine.example.org/issues/4", "https://redmine.example.org"),
            ("https://example.org/trac.cgi/app/ticket/4", "https://example.org/trac.cgi/app"),
            ("https://trac.example.org/query?status=new", "https://trac.example.org"),
            ("github.com/acme/app.git", "https://github.com/acme/app"),
            ("https://www.github.com/acme/app/issues?q=bug", "https://github.com/acme/app"),
            ("https://code.example.org/acme/tools/app/-/issues/4", "https://code.example.org/acme/tools/app"),
            ("https://example.org/jira/browse/APP-12", "https://example.org/jira/browse/APP"),
            (
                "https://acme.atlassian.net/jira/software/c/projects/APP/boards/1",
                "https://acme.atlassian.net/browse/APP",
            ),
            (
                "https://example.org/bugs/buglist.cgi?product=My%20App&order=x",
                "https://example.org/bugs/buglist.cgi?product=My%20App",
            ),
        ] {
            assert_eq!(Address::parse(page, None).unwrap().to_string(), address);
        }
    }

    #[test]
    fn a_bad_address_is_refused_without_being_repeated() {
        for (text, cause) in [
            ("https://me:hunter2@github.com/acme/app", "holds credentials"),
            ("https://example.org/acme/app", "--tracker"),
            ("https://tracker.example.org/", "--tracker"),
            ("https://codeberg.org/acme", "names no project"),
            ("https://github.com/acme", "names no project"),
            ("ftp://github.com/acme/app", "not an address"),
        ] {
            let error = Address::parse(text, None).unwrap_err().to_string();
            assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn a_token_for_github_com_goes_nowhere_else() {
        let variables = |text| Address::parse(text, None).unwrap().token_variables();
        assert!(variables("https://github.com/acme/app").contains(&"GITHUB_TOKEN"));
        assert!(!variables("https://github.com.example.org/acme/app").contains(&"GITHUB_TOKEN"));
    }
}
