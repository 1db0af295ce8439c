//! What an HTTP reply says beside its content: an error, a rate limit, the time, the next page.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::StatusCode;
use reqwest::blocking::Response;
use reqwest::header::HeaderMap;
use serde_json::Value;

pub struct Reply {
    pub status: StatusCode,
    headers: HeaderMap,
    pub body: Vec<u8>,
    /// Null unless the body is JSON.
    pub json: Value,
    /// Whether the body is JSON that ends early.
    pub is_cut: bool,
}

impl Reply {
    pub fn read(response: Response) -> reqwest::Result<Self> {
        let (status, headers) = (response.status(), response.headers().clone());
        let body = Vec::from(response.bytes()?);
        let json = serde_json::from_slice(&body);
        let is_cut = json.as_ref().is_err_and(serde_json::Error::is_eof);
        Ok(Self { status, headers, body, json: json.unwrap_or_default(), is_cut })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The tracker's time when it answered.
    pub fn time(&self) -> Option<Timestamp> {
        http_date(self.header("date")?)
    }

    /// Where its `Link` header says that the next page is.
    pub fn next_link(&self) -> Option<String> {
        let mut links = self.header("link")?.split('<').filter_map(|link| link.split_once('>'));
        links.find(|(_, relation)| relation.contains(r#"rel="next""#)).map(|(url, _)| url.to_owned())
    }

    /// The message of an error, wherever one of the APIs puts it.
    pub fn complaint(&self) -> &str {
        ["/message", "/errors/0/message", "/errors/0", "/errorMessages/0", "/error_description"]
            .iter()
            .find_map(|it| self.json.pointer(it)?.as_str())
            .unwrap_or_default()
    }

    pub fn is_rate_limit(&self) -> bool {
        self.status == StatusCode::TOO_MANY_REQUESTS
            || self.complaint().to_lowercase().contains("rate limit")
            || (self.is_spent() && self.status == StatusCode::FORBIDDEN)
            || (!self.status.is_success() && self.header("retry-after").is_some())
    }

    /// How long a rate limit lasts, if it says.
    pub fn named_wait(&self) -> Option<Duration> {
        let now = self.time().unwrap_or_else(Timestamp::now);
        let until = |time: Timestamp| (time.as_second() - now.as_second()).max(0) as u64 + 1;
        let after = self.header("retry-after").and_then(|it| it.parse().ok().or(http_date(it).map(until)));
        let reset = self.header("x-ratelimit-reset").filter(|_| self.is_spent());
        let reset = reset.and_then(|it| Timestamp::from_second(it.parse().ok()?).ok());
        after.or(reset.map(until)).map(Duration::from_secs)
    }

    fn is_spent(&self) -> bool {
        self.header("x-ratelimit-remaining") == Some("0")
    }

    /// GraphQL tells of a query that took too long, or too much, inside a successful reply.
    pub fn is_timeout(&self) -> bool {
        const SIGNS: [&str; 4] = ["timeout", "timedout", "request in time", "resource limits"];
        let mut errors = self.json["errors"].as_array().into_iter().flatten();
        errors.any(|error| {
            let message = error["message"].as_str().unwrap_or_default().to_lowercase();
            SIGNS.iter().any(|sign| message.contains(sign)) || message.starts_with("something went wrong")
        })
    }

    /// The status with which it refuses, or should have.
    pub fn refusal(&self) -> Option<StatusCode> {
        // Jira answers a wrong token as it would a visitor, and says so only in a header.
        if self
            .header("x-seraph-loginreason")
            .is_some_and(|it| it.contains("FAILED") || it.contains("DENIED"))
        {
            return Some(StatusCode::UNAUTHORIZED);
        }
        // Bugzilla may give an error the status 200.
        (!self.status.is_success() || self.json["error"] == true).then_some(self.status)
    }
}

pub fn http_date(text: &str) -> Option<Timestamp> {
    DateTimeParser::new().parse_timestamp(text).ok()
}
