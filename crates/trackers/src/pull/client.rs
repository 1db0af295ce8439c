//! Requests to one tracker: its token, its rate limits, and retries.

use std::cell::Cell;
use std::time::Duration;

use dejabug_report::prefix;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::blocking::RequestBuilder;
use reqwest::header::{self, HeaderMap};
use reqwest::{StatusCode, Url, redirect};
use serde_json::Value;

use super::{Address, Error, Host, Kind, Result};

/// Tries of a request that keeps failing, over about a minute...
const TRIES: u32 = 6;
/// ...and of one that keeps meeting a rate limit.
const LIMITED_TRIES: u32 = 8;
/// GitHub asks for at least this where it names no time, and for longer each time.
const UNNAMED_WAIT: Duration = Duration::from_secs(60);
/// The hour in which rate limits renew, and a little more.
const LONGEST_WAIT: Duration = Duration::from_secs(3700);
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Client<'a> {
    http: reqwest::blocking::Client,
    address: &'a Address,
    root: Url,
    token: Option<String>,
    host: &'a dyn Host,
    /// The tracker's time at its last answer.
    time: Cell<Option<Timestamp>>,
}

pub struct Answer {
    pub json: Value,
    /// Where its `Link` header says that the next page is.
    pub next: Option<String>,
}

/// Why a try gave no answer.
enum Failure {
    Passing(String),
    Limited(Option<Duration>),
    Final(Error),
}

impl<'a> Client<'a> {
    pub fn new(address: &'a Address, host: &'a dyn Host) -> Result<Self> {
        let root = Url::parse(&address.api_root()).map_err(|cause| Error::Address(cause.to_string()))?;
        let tokens = address.token_variables().iter().filter_map(|name| host.variable(name));
        let token = tokens.map(|it| it.trim().to_owned()).find(|it| !it.is_empty());
        // GitHub would answer that a visitor's rate limit, which is zero, is spent.
        if token.is_none() && address.kind == Kind::GitHub {
            let name = address.token_variables()[0];
            return Err(Error::Address(format!(
                "GitHub's API needs a token even for a public repository; set {name}, as by {name}=$(gh auth token)"
            )));
        }
        let is_local = matches!(root.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        if token.is_some() && root.scheme() != "https" && !is_local {
            return Err(Error::Address(
                "a token is not sent over plain http; give the https address".to_owned(),
            ));
        }
        let origin = root.origin();
        let within_origin = redirect::Policy::custom(move |attempt| {
            if attempt.url().origin() == origin && attempt.previous().len() < 10 {
                attempt.follow()
            } else {
                attempt.stop()
            }
        });
        let builder =
            reqwest::blocking::Client::builder().user_agent(concat!("dejabug/", env!("CARGO_PKG_VERSION")));
        let http = builder.redirect(within_origin).referer(false).timeout(TIMEOUT).build();
        let http = http.map_err(|cause| Error::Address(cause.to_string()))?;
        Ok(Self { http, address, root, token, host, time: Cell::new(None) })
    }

    pub fn time(&self) -> Timestamp {
        self.time.get().unwrap_or_else(Timestamp::now)
    }

    /// The address of a path of the API.
    pub fn url(&self, path: &str, query: &[(&str, &str)]) -> Result<Url> {
        let url = format!("{}/{path}", self.root.as_str().trim_end_matches('/'));
        Url::parse_with_params(&url, query).map_err(|cause| self.unexpected(cause))
    }

    pub fn get(&self, url: Url) -> Result<Answer> {
        if url.origin() != self.root.origin() {
            return Err(self.redirected(&url));
        }
        self.send(&|| self.signed(self.http.get(url.clone())))
    }

    /// Whether the public is kept from what the token shows at `url`, of which `is_seen` judges.
    pub fn hides(&self, url: Url, is_seen: impl Fn(&Value) -> bool) -> Result<bool> {
        if !is_seen(&self.get(url.clone())?.json) || self.token.is_none() {
            return Ok(false);
        }
        match self.send(&|| self.http.get(url.clone())) {
            Ok(answer) => Ok(!is_seen(&answer.json)),
            Err(Error::Refused { .. } | Error::Redirected { .. } | Error::Unexpected { .. }) => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// The `data` of a GraphQL query.
    pub fn graphql(&self, query: &str, variables: Value) -> Result<Value> {
        let (url, body) =
            (self.url("graphql", &[])?, serde_json::json!({ "query": query, "variables": variables }));
        let mut json = self.send(&|| self.signed(self.http.post(url.clone()).json(&body)))?.json;
        // An error about one field, such as an original in a hidden repository, leaves the rest sound.
        let errors = json["errors"].as_array().into_iter().flatten();
        match errors
            .into_iter()
            .find(|it| !it["path"].as_array().is_some_and(|path| path.contains(&"duplicateOf".into())))
        {
            Some(error) => Err(self.refused(error["message"].as_str().unwrap_or("a GraphQL error"))),
            None => Ok(json["data"].take()),
        }
    }

    /// The list at a place in an answer.
    pub fn list(&self, place: &mut Value) -> Result<Vec<Value>> {
        match place.take() {
            Value::Array(items) => Ok(items),
            _ => Err(self.unexpected("it has no list of reports")),
        }
    }

    fn signed(&self, request: RequestBuilder) -> RequestBuilder {
        match (&self.token, self.address.kind, self.host.variable("JIRA_EMAIL")) {
            (None, ..) => request,
            // Stock Bugzilla reads a key from no header.
            (Some(key), Kind::Bugzilla, _) => request.query(&[("Bugzilla_api_key", key)]),
            (Some(token), Kind::Jira, Some(email)) => request.basic_auth(email, Some(token)),
            (Some(token), ..) => request.bearer_auth(token),
        }
    }

    fn send(&self, request: &dyn Fn() -> RequestBuilder) -> Result<Answer> {
        let (mut failures, mut limits) = (0, 0);
        loop {
            let (time, cause) = match self.try_once(request()) {
                Ok(answer) => return Ok(answer),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing(cause)) => {
                    failures += 1;
                    (Duration::from_secs(1 << failures), self.without_token(&cause))
                }
                Err(Failure::Limited(time)) => {
                    limits += 1;
                    (time.unwrap_or(UNNAMED_WAIT * (1 << (limits - 1))), "its rate limit".to_owned())
                }
            };
            if failures == TRIES || limits == LIMITED_TRIES || time > LONGEST_WAIT {
                return Err(Error::Unavailable { host: self.host_name(), cause });
            }
            self.host.wait(time, &cause);
        }
    }

    fn try_once(&self, request: RequestBuilder) -> std::result::Result<Answer, Failure> {
        let passing = |error: reqwest::Error| {
            let error = error.without_url();
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
            Failure::Passing(causes.last().map(ToString::to_string).unwrap_or_default())
        };
        let response = request.header(header::ACCEPT, "application/json").send().map_err(passing)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let json = serde_json::from_slice::<Value>(&response.bytes().map_err(passing)?);
        self.time.set(text(&headers, "date").and_then(http_date));

        let said = json.as_ref().ok().and_then(complaint).unwrap_or_default();
        let is_spent = text(&headers, "x-ratelimit-remaining") == Some("0");
        let is_limit =
            said.to_lowercase().contains("rate limit") || (is_spent && status == StatusCode::FORBIDDEN);
        if status == StatusCode::TOO_MANY_REQUESTS
            || is_limit
            || (!status.is_success() && headers.contains_key(header::RETRY_AFTER))
        {
            return Err(Failure::Limited(self.named_wait(&headers, is_spent)));
        }
        if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT {
            return Err(Failure::Passing(format!("HTTP {status}")));
        }
        if let Some(other) = text(&headers, "location")
            .and_then(|it| self.root.join(it).ok())
            .filter(|_| status.is_redirection())
        {
            return Err(Failure::Final(self.redirected(&other)));
        }
        // Jira answers a wrong token as it would a visitor, and says so only in a header.
        let is_unknown = text(&headers, "x-seraph-loginreason")
            .is_some_and(|it| it.contains("FAILED") || it.contains("DENIED"));
        if !status.is_success() || is_unknown {
            let status = if is_unknown { StatusCode::UNAUTHORIZED } else { status };
            return Err(Failure::Final(
                self.refused(format!("HTTP {status}: {said}").trim_end_matches(": ")),
            ));
        }
        match json {
            Ok(json) => Ok(Answer { json, next: text(&headers, "link").and_then(next_link) }),
            Err(cause) if cause.is_eof() => Err(Failure::Passing("an answer that ends early".to_owned())),
            Err(_) => Err(Failure::Final(self.unexpected("it is not JSON"))),
        }
    }

    fn named_wait(&self, headers: &HeaderMap, is_spent: bool) -> Option<Duration> {
        let until = |time: Timestamp| (time.as_second() - self.time().as_second()).max(0) as u64 + 1;
        let after = text(headers, "retry-after").and_then(|it| it.parse().ok().or(http_date(it).map(until)));
        let reset = text(headers, "x-ratelimit-reset")
            .filter(|_| is_spent)
            .and_then(|it| Timestamp::from_second(it.parse().ok()?).ok());
        after.or(reset.map(until)).map(Duration::from_secs)
    }

    pub fn refused(&self, cause: &str) -> Error {
        let name = self.address.token_variables()[0];
        let token = if self.token.is_some() {
            format!("that {name} is valid and may read it")
        } else {
            format!("set {name} to a token that may read it")
        };
        let cause = prefix(&self.without_token(cause), 300).to_owned();
        Error::Refused { host: self.host_name(), cause, advice: format!("check the address, and {token}") }
    }

    pub fn unexpected(&self, cause: impl ToString) -> Error {
        Error::Unexpected { host: self.host_name(), cause: cause.to_string() }
    }

    fn redirected(&self, other: &Url) -> Error {
        Error::Redirected { host: self.host_name(), other: other.origin().ascii_serialization() }
    }

    fn host_name(&self) -> String {
        self.root.authority().to_owned()
    }

    /// A tracker may repeat a wrong token in its complaint.
    fn without_token(&self, text: &str) -> String {
        self.token.as_ref().map_or_else(|| text.to_owned(), |token| text.replace(token, "…"))
    }
}

fn text<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

fn http_date(text: &str) -> Option<Timestamp> {
    DateTimeParser::new().parse_timestamp(text).ok()
}

/// The message of an error, wherever one of the APIs puts it.
fn complaint(json: &Value) -> Option<&str> {
    ["/message", "/errors/0/message", "/errorMessages/0", "/error_description"]
        .iter()
        .find_map(|it| json.pointer(it)?.as_str())
}

fn next_link(header: &str) -> Option<String> {
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, relation)| relation.contains(r#"rel="next""#)).map(|(url, _)| url.to_owned())
}
