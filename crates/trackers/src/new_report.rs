//! The address at which a tracker opens its own form with a draft filled in.

use reqwest::Url;

use crate::pull::{Address, Kind};

/// Gives an address with `{title}` and `{body}` in it, from one that has them already or from that of
/// any page of a project. The query of a new-report page, such as its template, is kept.
pub fn new_report(page: &str) -> Result<String, String> {
    const OTHERWISE: &str = "the form's whole address with {title} and {body} in it";
    let url = Url::parse(page)
        .ok()
        .filter(|it| ["http", "https"].contains(&it.scheme()) && it.password().is_none());
    let url = url.ok_or("it must be an http or https address, without credentials")?;
    if page.contains("{title}") {
        return Ok(page.to_owned());
    }
    let query = url.query().map_or(String::new(), |query| format!("{query}&"));
    let has = |name: &str| url.query_pairs().any(|pair| pair.0 == name);
    if let Some((site, _)) = page.split_once("/secure/").filter(|_| has("pid") && has("issuetype")) {
        return Ok(format!(
            "{site}/secure/CreateIssueDetails!init.jspa?{query}summary={{title}}&description={{body}}"
        ));
    }

    let address = Address::parse(page, None).map_err(|_| {
        format!("it does not show its tracker's kind; give the address of its list of issues, or {OTHERWISE}")
    })?;
    let query = if url.path().ends_with("/new") || url.path().ends_with("/enter_bug.cgi") {
        query
    } else {
        String::new()
    };
    match address.kind {
        Kind::GitHub => Ok(format!("{address}/issues/new?{query}title={{title}}&body={{body}}")),
        Kind::GitLab => {
            Ok(format!("{address}/-/issues/new?{query}issue[title]={{title}}&issue[description]={{body}}"))
        }
        Kind::Bugzilla => {
            let product = if query.is_empty() && !address.project.is_empty() {
                format!("{}&", address.project)
            } else {
                query
            };
            Ok(format!("{}/enter_bug.cgi?{product}short_desc={{title}}&comment={{body}}", address.site))
        }
        Kind::Jira => Err(format!(
            "Jira's form takes the project and the type by number; give {}/secure/CreateIssue.jspa?pid=10000&issuetype=1 with yours",
            address.site
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tracker_gets_its_own_form() {
        for (page, form) in [
            (
                "https://github.com/acme/app/issues/4",
                "https://github.com/acme/app/issues/new?title={title}&body={body}",
            ),
            (
                "https://github.com/acme/app/issues/new?labels=bug",
                "https://github.com/acme/app/issues/new?labels=bug&title={title}&body={body}",
            ),
            (
                "https://gitlab.com/acme/app",
                "https://gitlab.com/acme/app/-/issues/new?issue[title]={title}&issue[description]={body}",
            ),
            (
                "https://example.org/b/buglist.cgi?product=App",
                "https://example.org/b/enter_bug.cgi?product=App&short_desc={title}&comment={body}",
            ),
            (
                "https://example.org/secure/CreateIssue.jspa?pid=7&issuetype=1",
                "https://example.org/secure/CreateIssueDetails!init.jspa?pid=7&issuetype=1&summary={title}&description={body}",
            ),
            ("https://example.org/new?s={title}", "https://example.org/new?s={title}"),
        ] {
            assert_eq!(new_report(page).as_deref(), Ok(form));
        }
    }

    #[test]
    fn an_address_that_gives_no_form_says_what_would() {
        assert!(new_report("https://acme.atlassian.net/browse/APP").unwrap_err().contains("pid="));
        assert!(new_report("https://example.org/").unwrap_err().contains("{title}"));
        assert!(new_report("javascript:{title}").is_err());
    }
}
