use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use dejabug_core::bundle::Manifest;
use dejabug_core::{CheckResult, Report};
use dejabug_trackers::report_file::{self, Notes, Pulled};
use tempfile::TempDir;

pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample/reports.jsonl");

/// The sample's bundle, trained without a teacher.
pub static BUNDLE: LazyLock<PathBuf> = LazyLock::new(|| {
    let bundle = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sample");
    let _ = fs::remove_dir_all(&bundle);
    succeed(&mut train(Path::new(SAMPLE), &bundle));
    bundle
});

pub fn sample() -> Vec<Report> {
    dejabug_trackers::read(&[SAMPLE], &Default::default()).unwrap().reports
}

pub fn dejabug(command: &str, path: &Path) -> Command {
    let mut dejabug = Command::new(env!("CARGO_BIN_EXE_dejabug"));
    dejabug.arg(command).arg(path);
    dejabug
}

pub fn train(reports: &Path, out: &Path) -> Command {
    let mut train = dejabug("train", reports);
    train.args(["--teacher", "none", "--out"]).arg(out);
    train
}

/// Returns standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    succeed_with_notes(command).0
}

/// Returns standard output and standard error.
#[track_caller]
pub fn succeed_with_notes(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    (String::from_utf8(output.stdout).unwrap(), notes)
}

/// Asserts an orderly failure, which a panic is not, whose message has all the `parts`.
#[track_caller]
pub fn fail(command: &mut Command, parts: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

pub fn check(bundle: &Path, title: &str, body: &str) -> CheckResult {
    serde_json::from_str(&succeed(
        dejabug("check", bundle).args(["--title", title, "--body", body, "--json"]),
    ))
    .unwrap()
}

pub fn manifest(bundle: &Path) -> Manifest {
    Manifest::parse(&fs::read(bundle.join(Manifest::NAME)).unwrap()).unwrap()
}

pub fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let file =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
    fs::read_dir(folder).unwrap().flatten().map(file).collect()
}

/// A folder for one test.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    /// A report file with the sample's first reports, and then the `extra` lines.
    pub fn reports(&self, count: usize, extra: &str) -> PathBuf {
        let sample = fs::read_to_string(SAMPLE).unwrap();
        self.file("reports.jsonl", sample.lines().take(count).chain([extra]).collect::<Vec<_>>().join("\n"))
    }

    pub fn report_file(&self, reports: &[Report], pulled: Option<Pulled>) -> PathBuf {
        let mut bytes = Vec::new();
        report_file::write(&mut bytes, reports, Notes::new(pulled, [])).unwrap();
        self.file("written.jsonl", bytes)
    }

    /// A copy of [`BUNDLE`].
    pub fn bundle(&self) -> PathBuf {
        for (name, bytes) in contents(&BUNDLE) {
            self.file(&format!("bundle/{name}"), bytes);
        }
        self.path("bundle")
    }
}
