//! `dejabug sync`, against a small GitHub on loopback.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use dejabug_report::Report;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::*;

#[derive(Default)]
struct Repository {
    reports: Vec<Report>,
    /// The file name of its issue form.
    form: Option<&'static str>,
    is_private: bool,
}

impl Repository {
    fn answer(&self, request: &Value) -> Value {
        let since = request["variables"]["since"].as_str().map(|it| it.parse().unwrap());
        let issue = |it: &Report| {
            json!({
                "number": it.id, "title": it.title, "body": it.body, "url": format!("{GITHUB}/issues/{}", it.id), "state": "OPEN",
                "createdAt": it.created, "updatedAt": it.updated.or(it.created), "labels": {"nodes": [{"name": it.component}]},
            })
        };
        let issues =
            Vec::from_iter(self.reports.iter().filter(|it| it.updated.or(it.created) >= since).map(issue));
        let form = self.form.map(
            |name| json!({"name": name, "object": {"text": "name: Bug\nbody: [{type: textarea, id: what}]"}}),
        );
        json!({"data": {"repository": {
            "visibility": if self.is_private { "PRIVATE" } else { "PUBLIC" }, "object": {"entries": Vec::from_iter(form)},
            "issues": {"nodes": issues, "pageInfo": {"hasNextPage": false}},
        }}})
    }
}

struct Setup {
    scratch: Scratch,
    url: String,
    repository: Arc<Mutex<Repository>>,
}

impl Setup {
    /// With the sample's first 24 reports, and a bundle of them.
    fn synced(options: &[&str]) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}/acme/app", listener.local_addr().unwrap());
        let repository =
            Arc::new(Mutex::new(Repository { reports: sample()[..24].to_vec(), ..Repository::default() }));
        let shared = repository.clone();
        let answer = async move |body: String| {
            shared.lock().unwrap().answer(&serde_json::from_str(&body).unwrap()).to_string()
        };
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                axum::serve(
                    tokio::net::TcpListener::from_std(listener).unwrap(),
                    axum::Router::new().fallback(answer),
                )
                .await
            })
        });
        let setup = Self { scratch: Scratch::new(), url, repository };
        assert!(
            setup.sync(&[&["--tracker", "github", "--teacher", "none"], options].concat()).contains("Wrote")
        );
        setup
    }

    fn bundle(&self) -> PathBuf {
        self.scratch.path("bundle")
    }

    fn command(&self, options: &[&str]) -> Command {
        let mut sync = dejabug("sync", Path::new(&self.url));
        sync.arg("--out").arg(self.bundle()).args(options).env("GH_ENTERPRISE_TOKEN", "a-token");
        sync
    }

    /// Returns its notes.
    #[track_caller]
    fn sync(&self, options: &[&str]) -> String {
        succeed_with_notes(&mut self.command(options)).1
    }

    fn change(&self, change: impl FnOnce(&mut Repository)) {
        change(&mut self.repository.lock().unwrap());
    }

    /// When each file of the bundle and of the work folder was last written.
    fn times(&self) -> BTreeMap<PathBuf, SystemTime> {
        let files = ["bundle", "bundle.work"]
            .into_iter()
            .flat_map(|it| fs::read_dir(self.scratch.path(it)).unwrap().flatten());
        files.map(|it| (it.path(), it.metadata().unwrap().modified().unwrap())).collect()
    }

    fn form(&self) -> String {
        manifest(&self.bundle()).settings.form.new_report.unwrap().replace(&self.url, "")
    }
}

#[test]
fn it_trains_then_updates_and_trains_again_when_that_is_due_by_the_same_options() {
    let it = Setup::synced(&["--topics", "2", "--url", "https://example.org/{id}"]);
    let (times, model) = (it.times(), manifest(&it.bundle()).model);
    assert!(it.sync(&[]).contains("is up to date"));
    assert_eq!(it.times(), times);

    it.change(|repository| {
        repository.reports.remove(0);
        repository.reports.push(sample().remove(24));
        (repository.reports[0].title, repository.reports[0].updated) =
            ("Reworded".into(), Some(Timestamp::now()));
    });
    assert!(it.sync(&[]).contains("1 added, 1 edited, 0 with a new state or link, 1 removed"));
    assert_eq!(manifest(&it.bundle()).model, model);

    it.change(|repository| repository.reports.extend_from_slice(&sample()[25..32]));
    assert!(it.sync(&[]).contains("31 reports, 0 duplicate groups, 2 topics"));
    assert_eq!(held(&it.bundle())["2"].url.as_deref(), Some("https://example.org/2"));
    assert!(it.sync(&["--topics", "2"]).contains("is up to date"));

    it.sync(&["--url", "https://example.org/bugs/{id}"]);
    assert!(held(&it.bundle()).values().all(|it| it.url.as_ref().unwrap().contains("/bugs/")));
}

#[test]
fn a_failure_leaves_the_bundle_whole_and_the_next_run_makes_up_for_it() {
    let it = Setup::synced(&[]);
    let (before, broken) = (contents(&it.bundle()), it.scratch.file("teacher/config.json", "{"));
    let broken = ["--teacher", broken.parent().unwrap().to_str().unwrap()];
    it.change(|repository| {
        (repository.reports[0].component, repository.reports[0].updated) =
            (Some("rocketry".into()), Some(Timestamp::now()));
    });
    fail(&mut it.command(&broken), &["teacher"]);
    assert_eq!(contents(&it.bundle()), before);
    assert!(it.sync(&[]).contains("Updated") && readable(&it.bundle()).contains("rocketry"));

    // What is gone does not wait for a training that fails.
    it.change(|repository| _ = repository.reports.remove(1));
    fail(&mut it.command(&broken), &["teacher"]);
    assert_eq!(held(&it.bundle()).len(), 23);

    it.change(|repository| repository.is_private = true);
    fail(&mut it.command(&[]), &["--private-repository"]);
    it.sync(&["--private-repository"]);
    it.sync(&[]);
}

#[test]
fn losing_the_work_folder_costs_one_pull_and_keeps_nothing_that_is_gone() {
    let it = Setup::synced(&[]);
    let file = it.scratch.path("bundle.work/reports.jsonl");
    fs::write(
        &file,
        fs::read_to_string(&file).unwrap().replace(r#"{"id":"5","#, r#"{"id":"5","private":true,"#),
    )
    .unwrap();
    assert!(it.sync(&[]).contains("1 removed"));

    let model = manifest(&it.bundle()).model;
    fs::remove_dir_all(it.scratch.path("bundle.work")).unwrap();
    it.change(|repository| _ = repository.reports.remove(0));
    assert!(it.sync(&["--tracker", "github", "--teacher", "none"]).contains("fetched 23"));
    assert_eq!((held(&it.bundle()).len(), manifest(&it.bundle()).model), (22, model));

    let inside = it.bundle().join("work");
    fail(&mut it.command(&["--work", inside.to_str().unwrap()]), &["would be published"]);
    assert_eq!(strays(&it.bundle()), [""; 0]);
}

#[test]
fn the_form_follows_the_repositorys_until_one_is_given() {
    let it = Setup::synced(&[]);
    for name in ["bug.yml", "defect.yml"] {
        it.change(|repository| repository.form = Some(name));
        it.sync(&[]);
        assert_eq!(it.form(), format!("/issues/new?template={name}&title={{title}}&what={{body}}"));
    }
    let trained = it.scratch.path("trained");
    succeed(&mut train(&it.scratch.path("bundle.work/reports.jsonl"), &trained));
    assert_eq!(manifest(&trained).settings.form, manifest(&it.bundle()).settings.form);

    it.sync(&["--new-report", "https://example.org/new?s={title}"]);
    it.change(|repository| repository.form = None);
    it.sync(&["--seed", "1"]);
    assert_eq!(it.form(), "https://example.org/new?s={title}");
}
