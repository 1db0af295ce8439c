//! Every puller against a local server that follows its API's documentation.

#![allow(clippy::unwrap_used, reason = "the helpers of a test may panic as the test does")]

mod apis;
mod server;

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use apis::Flavour::{self, *};
use dejabug_report::Status;
use dejabug_trackers::Options;
use dejabug_trackers::pull::{self, Address, Host, Outcome};
use jiff::SignedDuration;
use serde_json::json;
use server::{Fault, Response, Server};
use tempfile::TempDir;

const PUBLIC: [&str; 9] = ["1", "2", "4", "5", "6", "7", "8", "9", "10"];

/// A tracker of ten issues, and a user who pulls it.
struct Setup {
    flavour: Flavour,
    server: Server,
    folder: TempDir,
    token: &'static str,
    options: Options,
    waits: RefCell<Vec<u64>>,
}

fn each_tracker(test: impl Fn(Setup)) {
    for flavour in [GitHub, GitLab, JiraCloud, JiraDataCenter, Bugzilla] {
        eprintln!("{flavour:?}");
        test(Setup::new(flavour, 10));
    }
}

impl Host for Setup {
    fn variable(&self, name: &str) -> Option<String> {
        match name {
            "JIRA_EMAIL" => (self.flavour == JiraCloud).then(|| "kim@example.org".to_owned()),
            _ => Some(self.token.to_owned()),
        }
    }

    fn fetched(&self, _: usize) {}

    fn wait(&self, time: Duration, reason: &str) {
        assert!(!reason.contains(self.token));
        self.waits.borrow_mut().push(time.as_secs());
    }
}

impl Setup {
    fn new(flavour: Flavour, issues: u64) -> Self {
        let (server, folder) = (Server::start(flavour, issues), TempDir::new().unwrap());
        Self {
            flavour,
            server,
            folder,
            token: apis::TOKEN,
            options: Options::default(),
            waits: RefCell::default(),
        }
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("reports.jsonl")
    }

    fn pull(&self) -> Result<Outcome, String> {
        let (kind, project) = match self.flavour {
            GitHub => ("github", "acme/app"),
            GitLab => ("gitlab", "acme/app"),
            JiraCloud | JiraDataCenter => ("jira", "browse/APP"),
            Bugzilla => ("bugzilla", "buglist.cgi?product=My+App"),
        };
        let address =
            Address::parse(&format!("{}/{project}", self.server.origin), kind.parse().ok()).unwrap();
        pull::pull(&address, Some(&self.file()), &self.options, self).map_err(|error| error.to_string())
    }

    /// The numbers in the file, which must say that it is whole.
    fn pulled(&self) -> Vec<String> {
        let export = dejabug_trackers::read(&[self.file()], &Options::default()).unwrap();
        assert_eq!(export.pulls.len(), 1);
        export.reports.iter().map(|it| it.id.replace("APP-", "")).collect()
    }

    /// Lets so many requests pass, and then has the faults happen.
    fn after(&self, passing: usize, faults: impl IntoIterator<Item = Fault>) {
        self.server.state().faults =
            std::iter::repeat_n(None, passing).chain(faults.into_iter().map(Some)).collect();
    }

    fn stored(&self) -> String {
        let files = std::fs::read_dir(self.folder.path()).unwrap();
        files.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect()
    }
}

#[test]
fn every_page_is_read_with_its_links_and_without_what_is_confidential() {
    each_tracker(|it| {
        let reports = it.pull().unwrap().reports;
        assert_eq!(it.pulled(), PUBLIC);
        assert_eq!(
            (reports[1].status, &reports[1].duplicate_of[..]),
            (Some(Status::Duplicate), &[reports[0].id.clone()][..])
        );
        assert!(reports.iter().all(|it| it.body == "It fails." && it.url.is_some() && it.created.is_some()));
        assert!(!it.stored().contains("Fault 3") && !it.stored().contains(apis::TOKEN));
        assert_eq!(std::fs::read_dir(it.folder.path()).unwrap().count(), 1);
    });
}

#[test]
fn a_later_pull_fetches_what_changed_and_drops_what_is_private_or_gone() {
    each_tracker(|it| {
        it.pull().unwrap();
        {
            let mut state = it.server.state();
            state.now += SignedDuration::from_hours(24);
            (state.issues[3].title, state.issues[3].updated) =
                ("Reworded".to_owned(), state.now - SignedDuration::from_hours(5));
            let new = server::Issue { number: 11, ..state.issues[3].clone() };
            state.issues.push(new);
            // Neither of these counts as a change.
            state.issues[4].is_confidential = true;
            state.issues.remove(5);
        }
        let outcome = it.pull().unwrap();
        assert_eq!((outcome.fetched, outcome.removed, &*outcome.reports[2].title), (2, 2, "Reworded"));
        assert_eq!(it.pulled(), ["1", "2", "4", "7", "8", "9", "10", "11"]);
    });
}

#[test]
fn a_report_that_turns_public_without_a_change_is_fetched() {
    each_tracker(|it| {
        it.pull().unwrap();
        it.server.state().issues[2].is_confidential = false;
        it.pull().unwrap();
        assert_eq!(it.pulled().len(), 10);
    });
}

#[test]
fn rate_limits_are_waited_out_for_as_long_as_the_tracker_says() {
    each_tracker(|it| {
        let reset = it.server.state().now.as_second() + 600;
        let limits = [
            Response::new(429, json!({})).with("retry-after", 7),
            Response::new(429, json!({})).with("retry-after", "Wed, 01 Jan 2025 00:00:30 GMT"),
            Response::new(403, json!({"message": "You have exceeded a secondary rate limit."})),
            Response::new(
                200,
                json!({"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}),
            )
            .with("x-ratelimit-remaining", 0)
            .with("x-ratelimit-reset", reset),
        ];
        it.after(4, limits.map(Fault::Answer));
        it.pull().unwrap();
        assert_eq!(
            (it.waits.take(), it.pulled()),
            (vec![7, 31, 240, 601], PUBLIC.map(String::from).to_vec())
        );
    });
}

#[test]
fn server_errors_and_dropped_connections_are_tried_again() {
    each_tracker(|it| {
        let bad_gateway = Response { status: 502, headers: Vec::new(), body: "<html>".into() };
        it.after(4, [Fault::Answer(bad_gateway), Fault::HangUp, Fault::HalfAnAnswer]);
        it.pull().unwrap();
        assert_eq!((it.waits.take(), it.pulled()), (vec![2, 4, 8], PUBLIC.map(String::from).to_vec()));
    });
}

#[test]
fn an_interrupted_pull_goes_on_where_it_stopped() {
    each_tracker(|it| {
        it.pull().unwrap();
        let requests = it.server.state().requests.len();
        std::fs::remove_file(it.file()).unwrap();

        it.after(requests - if it.flavour == Bugzilla { 3 } else { 1 }, vec![Fault::HangUp; 6]);
        assert!(it.pull().unwrap_err().contains("goes on where this stopped"));
        assert!(
            !it.file().exists() && !it.stored().contains("Fault 3") && !it.stored().contains(apis::TOKEN)
        );

        it.server.state().issues[0].is_confidential = true;
        assert!(it.pull().unwrap().fetched <= 3);
        assert_eq!(it.pulled(), PUBLIC[1..]);
    });
}

#[test]
fn a_wrong_token_is_named_but_not_shown_and_the_file_stays() {
    each_tracker(|mut it| {
        it.pull().unwrap();
        it.token = "wrong-token";
        let error = it.pull().unwrap_err();
        assert!(error.contains("is valid and may read it") && !error.contains("wrong-token"), "{error}");
        assert_eq!((it.waits.take(), it.pulled()), (vec![], PUBLIC.map(String::from).to_vec()));
    });
}

#[test]
fn a_redirect_or_a_next_page_on_another_host_is_not_followed() {
    each_tracker(|it| {
        let other = Server::start(it.flavour, 10);
        let elsewhere = format!("{}/api/v4/projects/acme%2Fapp/issues", other.origin);
        it.after(4, [Fault::Answer(Response::new(307, json!({})).with("location", &elsewhere))]);
        assert!(it.pull().unwrap_err().contains("another host"));
        if it.flavour == GitLab {
            it.after(
                4,
                [Fault::Answer(
                    Response::new(200, json!([])).with("link", format!(r#"<{elsewhere}>; rel="next""#)),
                )],
            );
            assert!(it.pull().unwrap_err().contains("another host"));
        }
        assert!(other.state().requests.is_empty());
    });
}

#[test]
fn a_private_project_is_pulled_only_on_request() {
    each_tracker(|mut it| {
        it.server.state().is_private = true;
        assert!(it.pull().unwrap_err().contains("--private-repository"));
        assert_eq!(it.stored(), "");
        it.options.private_repository = true;
        it.pull().unwrap();
        assert_eq!(it.pulled(), PUBLIC);
        let reports = dejabug_trackers::read(&[it.file()], &Options::default()).unwrap().reports;
        assert!(reports.iter().all(|report| report.private_repository));
    });
}

#[test]
fn a_mark_that_was_added_to_the_file_outlasts_every_pull() {
    each_tracker(|it| {
        it.pull().unwrap();
        let mark =
            |from: &str, to: &str| std::fs::write(it.file(), it.stored().replacen(from, to, 1)).unwrap();
        mark(r#""title":"Fault 2""#, r#""private":true,"title":"Fault 2""#);
        mark(r#""title":"Fault 4""#, r#""Confidential":"yes","title":"Fault 4""#);
        for _ in 0..2 {
            it.server.state().now += SignedDuration::from_hours(1);
            let now = it.server.state().now;
            it.server.state().issues[1].updated = now;
            it.pull().unwrap();
            assert_eq!(it.pulled(), [&PUBLIC[..1], &PUBLIC[3..]].concat());
        }
        mark(r#""private":true"#, r#""private":false"#);
        it.pull().unwrap();
        assert_eq!(it.pulled()[1], "2");
    });
}

#[test]
fn a_tracker_with_nothing_public_gives_a_file_that_says_so() {
    let it = Setup::new(GitHub, 0);
    for _ in 0..2 {
        it.pull().unwrap();
        assert!(it.pulled().is_empty());
    }
}

#[test]
fn a_file_that_was_cut_short_is_pulled_afresh() {
    let it = Setup::new(GitHub, 10);
    it.pull().unwrap();
    std::fs::write(it.file(), &it.stored()[..900]).unwrap();
    assert_eq!(it.pull().unwrap().fetched, PUBLIC.len());
}

#[test]
fn github_without_a_token_is_not_even_asked() {
    let it = Setup { token: "", ..Setup::new(GitHub, 10) };
    assert!(it.pull().unwrap_err().contains("needs a token") && it.server.state().requests.is_empty());
}

#[test]
fn a_report_that_is_private_by_its_label_is_not_fetched_again_each_time() {
    let it = Setup::new(GitHub, 10);
    it.server.state().issues[0].label = "confidential";
    it.pull().unwrap();
    assert_eq!(it.pull().unwrap().fetched, 0);
    assert_eq!(it.pulled(), PUBLIC[1..]);
}

#[test]
fn a_file_that_is_not_this_trackers_is_not_overwritten() {
    let it = Setup::new(GitHub, 10);
    std::fs::write(it.file(), "mine").unwrap();
    assert!(it.pull().unwrap_err().contains("would be lost"));
    assert_eq!(it.stored(), "mine");
}

#[test]
fn data_center_is_read_past_its_ten_thousandth_result() {
    let it = Setup::new(JiraDataCenter, 10_500);
    it.server.state().page_limit = 1000;
    assert_eq!(it.pull().unwrap().reports.len(), 10_499);
}
