//! From the address of a project, as a browser shows it, to its kind, site and name.

use std::fmt;

use percent_encoding::percent_decode_str;
use reqwest::Url;
use strum::VariantNames;

use super::client::Client;
use super::{Api, Error, Result, bugzilla, github, gitlab, jira};

/// The trackers that can be pulled.
#[derive(Clone, Copy, Debug, PartialEq, strum::AsRefStr, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[allow(missing_docs, reason = "they are names")]
pub enum Kind {
    GitHub,
    GitLab,
    Jira,
    Bugzilla,
}

/// Each kind with what its addresses contain besides its name, and an example.
const KINDS: [(Kind, &[&str], &str); 4] = [
    (Kind::GitHub, &[], "https://github.com/OWNER/REPO"),
    (Kind::GitLab, &["/-/"], "https://gitlab.com/GROUP/PROJECT"),
    (Kind::Jira, &[".atlassian.net/", "/browse/"], "https://SITE.atlassian.net/browse/KEY"),
    (Kind::Bugzilla, &[".cgi"], "https://SITE/buglist.cgi?product=NAME"),
];

/// A project on a tracker.
#[derive(Clone, Debug)]
pub struct Address {
    /// The kind of tracker.
    pub kind: Kind,
    /// Where the tracker's own paths begin, with no slash at its end.
    pub(crate) site: String,
    /// `owner/repo`, a GitLab path, a Jira key, or the query of a Bugzilla search.
    pub(crate) project: String,
}

impl Address {
    /// Without a `kind`, the address must show it.
    pub fn parse(text: &str, kind: Option<Kind>) -> Result<Self> {
        let url = Url::parse(&if text.contains("://") { text.to_owned() } else { format!("https://{text}") });
        let url = url.ok().filter(|it| ["http", "https"].contains(&it.scheme()));
        let url = url.ok_or_else(|| {
            Error::Address(format!("that is not an address; give one such as {}", KINDS[0].2))
        })?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::Address(
                "the address holds credentials; put a token in the environment instead".to_owned(),
            ));
        }
        let host = url.host_str().unwrap_or_default();
        let by_host = KINDS.iter().find(|it| host.contains(it.0.as_ref()));
        let by_path = || KINDS.iter().find(|it| it.1.iter().any(|sign| url.as_str().contains(sign)));
        let kind = kind.or(by_host.or_else(by_path).map(|it| it.0)).ok_or_else(|| {
            Error::Address(format!(
                "cannot tell what tracker {host} is; say --tracker {}",
                Kind::VARIANTS.join("|")
            ))
        })?;

        let steps: Vec<&str> = url.path().split('/').filter(|step| !step.is_empty()).collect();
        let before =
            |ends: &dyn Fn(&str) -> bool| steps.iter().position(|step| ends(step)).unwrap_or(steps.len());
        let (site_steps, project) = match kind {
            Kind::GitHub => (0, steps.get(..2).map(|steps| steps.join("/"))),
            Kind::GitLab => {
                (0, Some(steps[..before(&|it| it == "-")].join("/")).filter(|it| it.contains('/')))
            }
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
                let filters = url.query().unwrap_or_default().split('&');
                let filters = filters.filter(|it| it.starts_with("product=") || it.starts_with("component="));
                (before(&|it| it.ends_with(".cgi")), Some(filters.collect::<Vec<_>>().join("&")))
            }
        };
        let Some(project) = project else {
            let example = KINDS.iter().find(|it| it.0 == kind).map_or("", |it| it.2);
            return Err(Error::Address(format!("the address names no project; give one such as {example}")));
        };
        let project = match kind {
            Kind::Bugzilla => project,
            _ => percent_decode_str(project.trim_end_matches(".git")).decode_utf8_lossy().into_owned(),
        };
        let origin = url.origin().ascii_serialization().replace("//www.github.com", "//github.com");
        Ok(Self { kind, site: [&[origin.as_str()], &steps[..site_steps]].concat().join("/"), project })
    }

    pub(super) fn api<'c>(&'c self, client: &'c Client) -> Result<Box<dyn Api + 'c>> {
        Ok(match self.kind {
            Kind::GitHub => Box::new(github::GitHub { address: self, client }),
            Kind::GitLab => Box::new(gitlab::GitLab { address: self, client }),
            Kind::Jira => Box::new(jira::Jira::new(self, client)?),
            Kind::Bugzilla => Box::new(bugzilla::Bugzilla { address: self, client }),
        })
    }

    /// Where its API's paths begin. Requests, and so tokens, go to no other origin.
    pub(super) fn api_root(&self) -> String {
        match self.kind {
            Kind::GitHub if self.site == "https://github.com" => "https://api.github.com".to_owned(),
            Kind::GitHub | Kind::GitLab => format!("{}/api", self.site),
            Kind::Jira | Kind::Bugzilla => format!("{}/rest", self.site),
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
            Kind::Bugzilla => &["BUGZILLA_API_KEY"],
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let between = match self.kind {
            Kind::GitHub | Kind::GitLab => "/",
            Kind::Jira => "/browse/",
            Kind::Bugzilla => "/buglist.cgi?",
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
