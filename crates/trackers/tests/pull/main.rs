//! Every puller against a local server that follows its API's documentation.

#![allow(clippy::unwrap_used, reason = "the helpers of a test may panic as the test does")]

mod apis;
mod odd_replies;
mod server;
mod services;
mod setup;

use apis::Flavour::*;
use dejabug_report::{Part, Status};
use dejabug_trackers::Options;
use jiff::SignedDuration;
use serde_json::json;
use server::{Fault, Response, Server};
use setup::{PUBLIC, Setup, each_tracker};

fn each_tracker_with_tokens(test: impl Fn(Setup)) {
    each_tracker(|it| Some(it).filter(|it| it.flavour != Trac).into_iter().for_each(&test));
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
fn states_times_components_versions_and_all_public_comments_come_too() {
    each_tracker(|it| {
        let reports = it.pull().unwrap().reports;
        let [open, _, discussed, fixed, ..] = &reports[..] else { panic!() };
        assert_eq!(
            (open.status, open.tags().next(), open.updated),
            (Some(Status::Open), Some("editor"), open.created)
        );
        assert_eq!(
            (fixed.status == Some(Status::Fixed), fixed.fixed_in.as_deref(), fixed.resolved),
            (it.flavour != GitLab, Some("2.4"), Some(apis::created(100)))
        );
        let comments = Vec::from_iter(discussed.comments.iter().map(|it| it.body.clone()));
        assert_eq!(comments, it.server.state().issues[3].comments);
        assert!(
            discussed.comments.iter().all(|it| it.created.is_some())
                && !it.stored().contains(apis::PRIVATE_NOTE)
        );

        it.change(3, |issue| issue.comments.clear());
        assert_eq!(it.pull().unwrap().reports[2].comments, []);
        assert!(
            dejabug_trackers::read(&[it.file()], &Options::default()).unwrap().reports[2]
                .knows(Part::Comments)
        );
    });
}

#[test]
fn a_later_pull_fetches_what_changed_and_drops_what_is_private_or_gone() {
    each_tracker(|it| {
        it.pull().unwrap();
        it.change(3, |issue| issue.title = "Reworded".to_owned());
        {
            let mut state = it.server.state();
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
        let it = Setup::new(it.flavour, 120);
        it.server.state().page_limit = 20;
        it.pull().unwrap();
        let requests = it.server.state().requests.len();
        std::fs::remove_file(it.file()).unwrap();

        it.after(requests - 4, vec![Fault::HangUp; 6]);
        assert!(it.pull().unwrap_err().contains("goes on where this stopped"));
        assert!(
            !it.file().exists() && !it.stored().contains("Fault 3\"") && !it.stored().contains(apis::TOKEN)
        );

        it.server.state().issues[0].is_confidential = true;
        assert!(it.pull().unwrap().fetched <= 80);
        assert_eq!((it.pulled().len(), &*it.pulled()[0]), (118, "2"));
    });
}

#[test]
fn a_wrong_token_is_named_but_not_shown_and_the_file_stays() {
    each_tracker_with_tokens(|mut it| {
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
    each_tracker_with_tokens(|mut it| {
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
fn a_file_of_a_version_that_kept_less_is_pulled_afresh() {
    let it = Setup::new(GitHub, 10);
    it.pull().unwrap();
    std::fs::write(it.file(), it.stored().replace("revision", "other")).unwrap();
    assert_eq!(it.pull().unwrap().fetched, PUBLIC.len());
}

#[test]
fn github_without_a_token_is_not_even_asked() {
    let it = Setup { token: "", ..Setup::new(GitHub, 10) };
    assert!(it.pull().unwrap_err().contains("needs a token") && it.server.state().requests.is_empty());
}

#[test]
fn a_report_that_is_private_by_its_last_label_is_not_fetched_again_each_time() {
    let it = Setup::new(GitHub, 10);
    it.server.state().issues[0].labels =
        (0..60).map(|it| it.to_string()).chain(["confidential".to_owned()]).collect();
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
