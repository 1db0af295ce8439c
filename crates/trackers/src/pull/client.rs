//! Requests to one tracker: its token, its rate limits, and retries.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use dejabug_report::prefix;
use jiff::Timestamp;
use reqwest::blocking::RequestBuilder;
use reqwest::{Method, StatusCode, Url, header, redirect};
use serde_json::Value;

use super::reply::Reply;
use super::{Address, Error, Host, Result};

/// Tries of a request that keeps failing, over about a minute...
const TRIES: u32 = 6;
/// ...and of one that keeps meeting a rate limit.
const LIMITED_TRIES: u32 = 8;
/// GitHub asks for at least this where it names no time, and for longer each time.
const UNNAMED_WAIT: Duration = Duration::from_secs(60);
/// The hour in which rate limits renew, and a little more.
const LONGEST_WAIT: Duration = Duration::from_secs(3700);
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Client<'a> {
    pub address: &'a Address,
    pub host: &'a dyn Host,
    http: reqwest::blocking::Client,
    /// Requests, and so the token, go to no other origin.
    root: Url,
    token: Option<String>,
    signing: Signing,
    /// The tracker's time at its last answer.
    time: Rc<Cell<Option<Timestamp>>>,
}

/// Where a request has its token.
#[derive(Clone)]
pub enum Signing {
    Bearer,
    /// As the password of this user.
    Basic(String),
    Header(&'static str),
    Query(&'static str),
}

/// Why a try gave no answer.
enum Failure {
    Passing(String),
    Limited(Option<Duration>),
    Final(Error),
}

impl<'a> Client<'a> {
    pub fn new(address: &'a Address, host: &'a dyn Host) -> Result<Self> {
        let tokens = address.token_variables().iter().filter_map(|name| host.variable(name));
        let token = tokens.map(|it| it.trim().to_owned()).find(|it| !it.is_empty());
        let within_origin = redirect::Policy::custom(|attempt| match attempt.previous() {
            [first, others @ ..] if first.origin() == attempt.url().origin() && others.len() < 9 => {
                attempt.follow()
            }
            _ => attempt.stop(),
        });
        let builder =
            reqwest::blocking::Client::builder().user_agent(concat!("dejabug/", env!("CARGO_PKG_VERSION")));
        let http = builder.redirect(within_origin).referer(false).timeout(TIMEOUT).build();
        let http = http.map_err(|cause| Error::Address(cause.to_string()))?;
        let root = safe_root(&address.api_root(), token.is_some())?;
        Ok(Self { address, host, http, root, token, signing: Signing::Bearer, time: Rc::default() })
    }

    /// The same client, for an API that begins elsewhere.
    pub fn at(&self, root: &str) -> Result<Self> {
        Ok(Self { root: safe_root(root, self.has_token())?, ..self.clone() })
    }

    pub fn signing(&self, signing: Signing) -> Self {
        Self { signing, ..self.clone() }
    }

    /// The same client without its token.
    pub fn visitor(&self) -> Self {
        Self { token: None, ..self.clone() }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn time(&self) -> Timestamp {
        self.time.get().unwrap_or_else(Timestamp::now)
    }

    /// The address of a path of the API.
    pub fn url(&self, path: &str, query: &[(&str, &str)]) -> Result<Url> {
        let url = format!("{}/{path}", self.root.as_str().trim_end_matches('/'));
        Url::parse_with_params(&url, query).map_err(|cause| self.unexpected(cause))
    }

    /// The JSON at a path of the API.
    pub fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Value> {
        self.json(self.reply(self.url(path, query)?)?)
    }

    pub fn reply(&self, url: Url) -> Result<Reply> {
        self.send(Method::GET, url, &|_, request| request)
    }

    pub fn json(&self, reply: Reply) -> Result<Value> {
        let is_json = !reply.json.is_null() || reply.body.trim_ascii() == b"null";
        if is_json { Ok(reply.json) } else { Err(self.unexpected("it is not JSON")) }
    }

    /// The list of records at a place in an answer.
    pub fn list(&self, json: &mut Value, pointer: &str) -> Result<Vec<Value>> {
        match json.pointer_mut(pointer).map(Value::take) {
            Some(Value::Array(items)) if items.iter().all(Value::is_object) => Ok(items),
            Some(Value::Array(_)) => Err(self.incomplete("a list has a gap")),
            _ => Err(self.unexpected("a list is missing")),
        }
    }

    /// Whether the public is kept from what the token shows, by what `sees` makes of each.
    pub fn hides(&self, sees: impl Fn(&Client) -> Result<bool>) -> Result<bool> {
        if !self.has_token() || !sees(self)? {
            return Ok(false);
        }
        match sees(&self.visitor().at(&self.address.api_root())?) {
            Err(Error::Refused { .. } | Error::Redirected { .. } | Error::Unexpected { .. }) => Ok(true),
            is_seen => Ok(!is_seen?),
        }
    }

    /// Sends a request until it is answered. `finish` is told how often it has failed, and may ask for less.
    pub fn send(
        &self,
        method: Method,
        url: Url,
        finish: &dyn Fn(u32, RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply> {
        if url.origin() != self.root.origin() {
            return Err(self.redirected(&url));
        }
        let (mut failures, mut limits) = (0, 0);
        loop {
            let request = finish(failures, self.signed(self.http.request(method.clone(), url.clone())));
            let (time, cause) = match self.try_once(request) {
                Ok(reply) => return Ok(reply),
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

    fn signed(&self, request: RequestBuilder) -> RequestBuilder {
        match (&self.token, &self.signing) {
            (None, _) => request,
            (Some(token), Signing::Bearer) => request.bearer_auth(token),
            (Some(token), Signing::Basic(user)) => request.basic_auth(user, Some(token)),
            (Some(token), Signing::Header(name)) => request.header(*name, token),
            (Some(token), Signing::Query(name)) => request.query(&[(name, token)]),
        }
    }

    fn try_once(&self, request: RequestBuilder) -> std::result::Result<Reply, Failure> {
        let reply = request.header(header::ACCEPT, "application/json").send().and_then(Reply::read);
        let reply = reply.map_err(|error| {
            let error = error.without_url();
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
            Failure::Passing(causes.last().map(ToString::to_string).unwrap_or_default())
        })?;
        self.time.set(reply.time());

        let status = reply.status;
        let moved = reply.header("location").filter(|_| status.is_redirection());
        Err(if reply.is_rate_limit() {
            Failure::Limited(reply.named_wait())
        } else if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT {
            Failure::Passing(format!("HTTP {status}"))
        } else if let Some(other) = moved.and_then(|it| self.root.join(it).ok()) {
            Failure::Final(self.redirected(&other))
        } else if let Some(status) = reply.refusal() {
            let cause = format!("HTTP {status}: {}", reply.complaint());
            Failure::Final(self.refused(Some(status), cause.trim_end_matches(": ")))
        } else if reply.is_timeout() {
            Failure::Passing("a query that timed out".to_owned())
        } else if reply.is_cut {
            Failure::Passing("an answer that ends early".to_owned())
        } else {
            return Ok(reply);
        })
    }

    pub fn refused(&self, status: Option<StatusCode>, cause: &str) -> Error {
        let token = match self.address.token_variables().first() {
            Some(name) if self.has_token() => format!("that {name} is valid and may read it"),
            Some(name) => format!("set {name} to a token that may read it"),
            None => "that visitors may read it".to_owned(),
        };
        Error::Refused {
            host: self.host_name(),
            status: status.map(u16::from),
            cause: prefix(&self.without_token(cause), 300).to_owned(),
            advice: format!("check the address, and {token}"),
        }
    }

    /// For a search that finds nothing, as it does for a caller who may see nothing.
    pub fn shows_nothing(&self) -> Error {
        self.refused(None, "it shows no report")
    }

    pub fn unexpected(&self, cause: impl ToString) -> Error {
        Error::Unexpected { host: self.host_name(), cause: cause.to_string() }
    }

    pub fn incomplete(&self, cause: impl ToString) -> Error {
        Error::Incomplete { host: self.host_name(), cause: cause.to_string() }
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

fn safe_root(root: &str, has_token: bool) -> Result<Url> {
    let root = Url::parse(root).map_err(|cause| Error::Address(format!("{root} is no address: {cause}")))?;
    let is_local = matches!(root.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    if has_token && root.scheme() != "https" && !is_local {
        return Err(Error::Address("a token is not sent over plain http; give the https address".to_owned()));
    }
    Ok(root)
}

/// None for a report that was deleted or hidden after it was listed.
pub fn unless_gone<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Refused { status: Some(401 | 403 | 404), .. }) => Ok(None),
        result => result.map(Some),
    }
}
