//! The address at which a tracker opens its own form with a draft filled in.

use reqwest::Url;

use crate::pull::{Address, Kind};

/// GitHub answers a reporter who may not set one of these with "not found".
const FOR_TRIAGERS: [&str; 4] = ["labels=", "assignees=", "milestone=", "projects="];

/// Gives an address with `{title}` and `{body}` in it, from one that has them already or from that of
/// any page of a project. The query of a new-report page, such as its template, is kept.
pub fn new_report(page: &str) -> Result<String, String> {
    const OTHERWISE: &str = "the form's whole address with {title} and {body} in it";
    let url = Url::parse(page)
        .ok()
        .filter(|it| ["http", "https"].contains(&it.scheme()) && it.password().is_none());
    let url = url.ok_or("it must be an http or https address, without credentials")?;
    let address = Address::parse(page, None).ok();
    let is_github = address.as_ref().is_some_and(|it| it.kind == Kind::GitHub);
    let is_allowed =
        |parameter: &&str| !is_github || !FOR_TRIAGERS.iter().any(|it| parameter.starts_with(it));
    let allowed = |query: &str| Vec::from_iter(query.split('&').filter(is_allowed)).join("&");
    if page.contains("{title}") {
        return Ok(page
            .split_once('?')
            .map_or(page.to_owned(), |(path, it)| format!("{path}?{}", allowed(it))));
    }
    let query = allowed(url.query().unwrap_or_default());
    let has = |name: &str| url.query_pairs().any(|pair| pair.0 == name);
    if let Some((site, _)) = page.split_once("/secure/").filter(|_| has("pid") && has("issuetype")) {
        return Ok(format!(
            "{site}/secure/CreateIssueDetails!init.jspa?{query}&summary={{title}}&description={{body}}"
        ));
    }

    let address = address.ok_or_else(|| {
        format!("it does not show its tracker's kind; give the address of its list of issues, or {OTHERWISE}")
    })?;
    let is_form = ["/new", "/enter_bug.cgi", "/newticket"].iter().any(|it| url.path().ends_with(it));
    address.new_report(if is_form { &query } else { "" }).ok_or_else(|| {
        format!(
            "Jira's form takes the project and the type by number; give {}/secure/CreateIssue.jspa?pid=10000&issuetype=1 with yours",
            address.site
        )
    })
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
                "https://github.com/acme/app/issues/new?labels=bug&template=bug.md",
                "https://github.com/acme/app/issues/new?template=bug.md&title={title}&body={body}",
            ),
            (
                "https://github.com/acme/app/issues/new?title={title}&labels=bug",
                "https://github.com/acme/app/issues/new?title={title}",
            ),
            (
                "https://codeberg.org/acme/app",
                "https://codeberg.org/acme/app/issues/new?title={title}&body={body}",
            ),
            (
                "https://example.org/projects/app",
                "https://example.org/projects/app/issues/new?issue[subject]={title}&issue[description]={body}",
            ),
            (
                "https://example.org/ticket/4",
                "https://example.org/newticket?summary={title}&description={body}&component={component}",
            ),
            (
                "https://example.org/newticket?component=ui",
                "https://example.org/newticket?component=ui&summary={title}&description={body}",
            ),
            (
                "https://gitlab.com/acme/app",
                "https://gitlab.com/acme/app/-/issues/new?issue[title]={title}&issue[description]={body}",
            ),
            (
                "https://example.org/b/buglist.cgi?product=App",
                "https://example.org/b/enter_bug.cgi?product=App&short_desc={title}&comment={body}&component={component}",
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
