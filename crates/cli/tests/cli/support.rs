use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use dejabug_core::bundle::{Manifest, envelope, segment};
use dejabug_core::index::Entry;
use dejabug_report::{CheckResult, Report};
use dejabug_trackers::report_file::{self, Notes, Pulled};
use serde_json::Value;
use tempfile::TempDir;

pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample/reports.jsonl");

pub const GITHUB: &str = "https://github.com/acme/app";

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

/// The variable `DEJABUG` may name another build to test.
pub fn dejabug(command: &str, path: &Path) -> Command {
    let mut dejabug = Command::new(std::env::var("DEJABUG").unwrap_or(env!("CARGO_BIN_EXE_dejabug").into()));
    dejabug.arg(command).arg(path);
    dejabug
}

pub fn train(reports: &Path, out: &Path) -> Command {
    let mut train = dejabug("train", reports);
    train.args(["--teacher", "none", "--out"]).arg(out);
    train
}

/// Returns its notes.
#[track_caller]
pub fn update(bundle: &Path, export: &Path, options: &[&str]) -> String {
    succeed_with_notes(dejabug("update", bundle).arg(export).args(options)).1
}

/// Has the system kill the command as soon as it writes a file past about so many bytes.
pub fn is_killed_past(bytes: usize, command: &Command) -> bool {
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!(r#"ulimit -c 0; ulimit -f {}; exec "$@""#, bytes / 512), "sh"]);
    limited.arg(command.get_program()).args(command.get_args()).output().unwrap().status.signal().is_some()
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
    dejabug_store::manifest(bundle).unwrap()
}

/// A bundle's entries by their ids, as its files have them.
pub fn held(bundle: &Path) -> BTreeMap<String, Entry> {
    let entries = |name: String| segment::open(&name, &fs::read(bundle.join(&name)).unwrap()).unwrap();
    manifest(bundle).segments.into_iter().flat_map(entries).map(|entry| (entry.id.clone(), entry)).collect()
}

/// All text in a bundle's folder apart from its site, unpacked and in lower case.
pub fn readable(bundle: &Path) -> String {
    let site = manifest(bundle).site;
    let files = contents(bundle).into_iter().filter(|(name, _)| !site.contains(name));
    let unpacked = files.map(|(name, bytes)| envelope::unwrap(&name, &bytes).unwrap_or(bytes));
    unpacked.map(|bytes| String::from_utf8_lossy(&bytes).to_lowercase()).collect()
}

/// The files in a bundle's folder that are not part of it.
pub fn strays(bundle: &Path) -> Vec<String> {
    let manifest = manifest(bundle);
    let names = fs::read_dir(bundle).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != Manifest::NAME && manifest.files().all(|it| it != name)).collect()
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

    pub fn lines(&self, name: &str, lines: impl IntoIterator<Item = Value>) -> PathBuf {
        self.file(name, String::from_iter(lines.into_iter().map(|line| format!("{line}\n"))))
    }

    pub fn report_file(&self, reports: &[Report]) -> PathBuf {
        self.noted("written", reports, Notes::default())
    }

    /// The file that a pull of this address on this day would write.
    pub fn pulled(&self, name: &str, from: &str, day: &str, reports: &[Report]) -> PathBuf {
        let pulled = Pulled {
            from: from.into(),
            at: format!("{day}T00:00Z").parse().unwrap(),
            reports: reports.len(),
        };
        self.noted(name, reports, Notes { pulled: Some(pulled), ..Notes::default() })
    }

    fn noted(&self, name: &str, reports: &[Report], notes: Notes) -> PathBuf {
        let mut bytes = Vec::new();
        report_file::write(&mut bytes, reports, notes).unwrap();
        self.file(&format!("{name}.jsonl"), bytes)
    }

    /// The results of the events' checks, each with its id.
    pub fn replay(
        &self,
        bundle: &Path,
        events: impl IntoIterator<Item = Value>,
    ) -> Vec<(String, CheckResult)> {
        let printed = succeed(dejabug("replay", bundle).arg(self.lines("events.jsonl", events)));
        let result = |line: &str| {
            let id = serde_json::from_str::<Value>(line).unwrap()["id"].as_str().unwrap().to_owned();
            (id, serde_json::from_str(line).unwrap())
        };
        printed.lines().map(result).collect()
    }

    /// A bundle that is trained on these reports.
    pub fn trained(&self, reports: &[Report], options: &[&str]) -> PathBuf {
        succeed(train(&self.report_file(reports), &self.path("bundle")).args(options));
        self.path("bundle")
    }

    /// A fresh copy of [`BUNDLE`].
    pub fn bundle(&self) -> PathBuf {
        self.copy(&BUNDLE)
    }

    pub fn copy(&self, bundle: &Path) -> PathBuf {
        let _ = fs::remove_dir_all(self.path("bundle"));
        for (name, bytes) in contents(bundle) {
            self.file(&format!("bundle/{name}"), bytes);
        }
        self.path("bundle")
    }
}
