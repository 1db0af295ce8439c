use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use dejabug_trackers::Options;
use dejabug_trackers::pull::{self, Address, Host, Outcome};
use jiff::SignedDuration;
use serde_json::Value;
use tempfile::TempDir;

use crate::apis;
use crate::apis::Flavour::{self, *};
use crate::server::{Fault, Issue, Request, Server};

pub const PUBLIC: [&str; 9] = ["1", "2", "4", "5", "6", "7", "8", "9", "10"];

/// A tracker of ten issues, and a user who pulls it.
pub struct Setup {
    pub flavour: Flavour,
    pub server: Server,
    pub folder: TempDir,
    pub token: &'static str,
    pub options: Options,
    pub waits: RefCell<Vec<u64>>,
}

pub fn each_tracker(test: impl Fn(Setup)) {
    for flavour in [GitHub, GitLab, JiraCloud, JiraDataCenter, Bugzilla, Gitea, Redmine, Trac] {
        eprintln!("{flavour:?}");
        test(Setup::new(flavour, 10));
    }
}

impl Host for Setup {
    fn variable(&self, name: &str) -> Option<String> {
        match name {
            "JIRA_EMAIL" => (self.flavour == JiraCloud).then(|| "kim@example.org".to_owned()),
            "JIRA_GATEWAY" => (self.flavour == JiraCloud).then(|| self.server.origin.clone()),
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
    pub fn new(flavour: Flavour, issues: u64) -> Self {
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

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("reports.jsonl")
    }

    pub fn pull(&self) -> Result<Outcome, String> {
        let (kind, project) = match self.flavour {
            GitHub => ("github", "acme/app"),
            GitLab => ("gitlab", "acme/app"),
            Gitea => ("gitea", "acme/app"),
            Redmine => ("redmine", "projects/app"),
            Trac => ("trac", "query"),
            JiraCloud | JiraDataCenter => ("jira", "browse/APP"),
            Bugzilla | BearerBugzilla => ("bugzilla", "buglist.cgi?product=My+App"),
        };
        let address =
            Address::parse(&format!("{}/{project}", self.server.origin), kind.parse().ok()).unwrap();
        pull::pull(&address, Some(&self.file()), &self.options, self).map_err(|error| error.to_string())
    }

    /// The numbers in the file, which must say that it is whole.
    pub fn pulled(&self) -> Vec<String> {
        let export = dejabug_trackers::read(&[self.file()], &Options::default()).unwrap();
        assert_eq!(export.pulls.len(), 1);
        export.reports.iter().map(|it| it.id.replace("APP-", "")).collect()
    }

    /// Lets so many requests pass, and then has the faults happen.
    pub fn after(&self, passing: usize, faults: impl IntoIterator<Item = Fault>) {
        self.server.state().faults =
            std::iter::repeat_n(None, passing).chain(faults.into_iter().map(Some)).collect();
    }

    pub fn tamper(&self, tamper: impl FnMut(&Request, &mut Value, &mut Vec<Issue>) + Send + 'static) {
        self.server.state().tamper = Some(Box::new(tamper));
    }

    /// Lets a day pass, in the course of which the issue at this place changes.
    pub fn change(&self, at: usize, change: impl FnOnce(&mut Issue)) {
        let mut state = self.server.state();
        state.now += SignedDuration::from_hours(24);
        state.issues[at].updated = state.now - SignedDuration::from_hours(5);
        change(&mut state.issues[at]);
    }

    pub fn stored(&self) -> String {
        let files = std::fs::read_dir(self.folder.path()).unwrap();
        files.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect()
    }
}
