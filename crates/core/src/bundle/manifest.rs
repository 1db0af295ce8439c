use dejabug_report::Draft;
use serde::{Deserialize, Serialize};

use super::FORMAT;
use crate::{Error, Result};

/// The one data file with a fixed name. Replacing it switches a folder to a new bundle at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Manifest {
    /// The version of the format.
    pub format: u32,
    /// The name of the model file.
    pub model: String,
    /// The name of the file with the model's words.
    pub words: String,
    /// The name of the ledger file.
    pub ledger: String,
    /// The name of the file that only the store reads.
    pub registry: String,
    /// The names of the index's segments, newest first.
    pub segments: Vec<String>,
    /// The names of the second opinion's parts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opinion: Vec<String>,
    /// The names of the scripts and pages that came with the bundle.
    pub site: Vec<String>,
    /// What its maintainer chose.
    #[serde(flatten)]
    pub settings: Settings,
}

/// The choices that outlast an update.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Settings {
    /// Of the site's form.
    pub form: Form,
    /// How exports are read.
    pub exports: ExportSettings,
    /// The bytes that the index may take, if not the default.
    pub budget: Option<u32>,
    /// The patterns of the labels that name components, if any were given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub component_labels: Vec<String>,
}

/// The command line's options for reading exports, as they were written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "they are the options of the same names")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ExportSettings {
    pub map: Vec<String>,
    pub url: Option<String>,
    pub dates: Option<String>,
    pub private_repository: bool,
    pub all_public: bool,
}

/// What the form of a bundle's site does with a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Form {
    /// The tracker's own form, with `{title}` and `{body}` where the draft goes. Without it the
    /// report is copied to the clipboard.
    pub new_report: Option<String>,
    /// Drafts to try, which only the demo has.
    pub examples: Vec<Draft>,
}

impl Manifest {
    /// Its name in the bundle's folder.
    pub const NAME: &str = "manifest.json";

    /// The format of a manifest, which is read alone since other formats have other fields.
    pub fn format_of(bytes: &[u8]) -> Result<u32> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let version = serde_json::from_slice::<Version>(bytes);
        Ok(version.map_err(|cause| Error::damaged(Self::NAME, cause))?.format)
    }

    /// Reads a manifest of this format.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        match Self::format_of(bytes)? {
            FORMAT => {}
            found @ ..FORMAT => return Err(Error::OlderFormat { found }),
            found => return Err(Error::NewerFormat { found, newest: FORMAT }),
        }
        let manifest: Self =
            serde_json::from_slice(bytes).map_err(|cause| Error::damaged(Self::NAME, cause))?;
        manifest.validated()
    }

    /// Fails unless it names segments, and only files of its own folder.
    pub fn validated(self) -> Result<Self> {
        if self.segments.is_empty() {
            return Err(Error::damaged(Self::NAME, "it names no segment"));
        }
        if let Some(name) = self.files().find(|name| !is_plain_name(name)) {
            return Err(Error::damaged(Self::NAME, format_args!("{name:?} is not a file of its folder")));
        }
        Ok(self)
    }

    /// Its stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a manifest is only numbers and strings")
    }

    /// Every file that it names.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let lists = [&self.segments, &self.opinion, &self.site].into_iter().flatten();
        [&self.model, &self.words, &self.ledger, &self.registry].into_iter().chain(lists).map(String::as_str)
    }
}

/// Names are joined to folders and URLs, and must not lead out of them.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_format_is_named_whatever_its_fields() {
        assert!(matches!(Manifest::parse(br#"{"format": 99}"#), Err(Error::NewerFormat { found: 99, .. })));
    }

    #[test]
    fn a_name_cannot_leave_the_folder() {
        for name in ["../x", "/etc/x", "https://example.org/x", ""] {
            let json = format!(
                r#"{{"format":2,"model":"m","words":"w","registry":"r","form":{{"examples":[]}},"exports":{{}},"ledger":"l","segments":["s"],"site":["{name}"]}}"#
            );
            assert!(
                Manifest::parse(json.as_bytes())
                    .unwrap_err()
                    .to_string()
                    .contains("not a file of its folder")
            );
        }
    }
}
