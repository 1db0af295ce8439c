//! Picks the template for bugs from those of a repository, and the field of it that takes the description.
//!
//! Where blank issues are turned off, a link that names no template leads to the chooser and loses its draft.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::api::{items, text};
use super::{Address, Kind};

/// What the name, the labels or the type of a template for bugs contain, surest first.
const FOR_BUGS: [&str; 6] = ["bug", "defect", "crash", "problem", "error", "issue"];
/// What the id or the label of the field for a description contains, surest first.
const FOR_DESCRIPTIONS: [&str; 7] = ["descri", "happen", "summary", "problem", "actual", "current", "bug"];

/// A repository's issue templates, in the syntax that GitHub and Gitea share, each with its `file_name`.
#[derive(Default)]
pub struct Forms {
    pub templates: Vec<Value>,
    pub is_one_required: bool,
}

impl Forms {
    /// The template in a file of `.github/ISSUE_TEMPLATE`: a form, or Markdown with a head.
    pub fn template(file_name: &str, content: &str) -> Option<Value> {
        let yaml = match file_name.rsplit_once('.')?.1 {
            "yml" | "yaml" => content,
            "md" => content.trim_start().strip_prefix("---")?.split("\n---").next()?,
            _ => return None,
        };
        // Neither the chooser's configuration nor a template that it would not offer has a name.
        let mut template = serde_saphyr::from_str::<Value>(yaml).ok().filter(|it| it["name"].is_string())?;
        template["file_name"] = file_name.into();
        Some(template)
    }

    /// The address that opens the right one with a draft.
    pub fn address(&self, project: &Address) -> Option<String> {
        let Some(template) = self.for_bugs() else { return project.new_report("") };
        let blank = project.new_report(&format!("template={}", encoded(&text(&template["file_name"]))))?;
        let prefix = text(&template["title"]);
        let prefix = if prefix.trim_end().ends_with([':', ']']) {
            format!("{} ", prefix.trim())
        } else {
            String::new()
        };
        let address = blank.replace("{title}", &format!("{}{{title}}", encoded(&prefix)));
        if !template["body"].is_array() {
            return Some(address);
        }
        let scope = if project.kind == Kind::Gitea { "field:" } else { "" };
        let field = description(template).map(|id| format!("&{scope}{}={{body}}", encoded(id)));
        Some(address.replace("&body={body}", &field.unwrap_or_default()))
    }

    fn for_bugs(&self) -> Option<&Value> {
        let rank =
            |it: &Value| rank(&FOR_BUGS, ["file_name", "name", "labels", "type"].map(|name| &it[name]));
        let loses_draft = |it: &Value| it["body"].is_array() && description(it).is_none();
        let is_better_than_blank = |it: &&Value| rank(it) < FOR_BUGS.len() && !loses_draft(it);
        let candidates = self.templates.iter().filter(|it| self.is_one_required || is_better_than_blank(it));
        // Of several for bugs, the general one has the shortest name.
        candidates.min_by_key(|it| (rank(it), loses_draft(it), text(&it["name"]).len()))
    }
}

/// The id of a form's field for the description.
fn description(form: &Value) -> Option<&str> {
    let fields = items(&form["body"]).iter().filter(|it| it["type"] == "textarea" && it["id"].is_string());
    let field = fields.min_by_key(|it| {
        let is_code = it["attributes"]["render"].as_str().is_some_and(|language| language != "markdown");
        let rank = rank(&FOR_DESCRIPTIONS, [&it["id"], &it["attributes"]["label"]]);
        (is_code, rank, it["validations"]["required"] != true)
    });
    field?["id"].as_str()
}

/// The place of the first of the `words` that any of the values contains.
fn rank<const N: usize>(words: &[&str], values: [&Value; N]) -> usize {
    let all = String::from_iter(values.map(Value::to_string)).to_lowercase().replace("debug", "");
    words.iter().position(|word| all.contains(word)).unwrap_or(words.len())
}

fn encoded(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUG: &str = "name: Bug report\ntitle: '[Bug]: '\nbody:\n\
        - {type: markdown, attributes: {value: Thanks}}\n\
        - {type: textarea, id: logs, attributes: {label: Describe the output, render: shell}}\n\
        - {type: textarea, id: setup, validations: {required: true}}\n\
        - {type: textarea, id: story, attributes: {label: 'What happened?'}}";
    const IDEA: &str = "name: Idea\nbody: [{type: textarea, id: idea}]";

    fn query(files: &[(&str, &str)], is_one_required: bool) -> String {
        let templates = files.iter().filter_map(|(name, content)| Forms::template(name, content)).collect();
        let project = Address::parse("github.com/acme/app", None).unwrap();
        Forms { templates, is_one_required }.address(&project).unwrap().split_once('?').unwrap().1.to_owned()
    }

    #[test]
    fn the_description_goes_into_the_form_for_bugs() {
        let files = [("config.yml", "blank_issues_enabled: false"), ("1.yml", IDEA), ("2 a.yml", BUG)];
        assert_eq!(query(&files, true), "template=2%20a.yml&title=%5BBug%5D%3A%20{title}&story={body}");
        let markdown =
            [("report.md", "---\nname: Report\nlabels: bug\n---\n**Steps**"), ("x.yml", "name: [")];
        assert_eq!(query(&markdown, false), "template=report.md&title={title}&body={body}");
    }

    #[test]
    fn a_form_that_does_not_fit_is_used_only_where_one_is_required() {
        let without_ids = ("bug.yml", "name: Bug\nbody: [{type: textarea}]");
        assert_eq!(query(&[("idea.yml", IDEA), without_ids], false), "title={title}&body={body}");
        assert_eq!(query(&[("idea.yml", IDEA)], true), "template=idea.yml&title={title}&idea={body}");
        assert_eq!(query(&[without_ids], true), "template=bug.yml&title={title}");
    }
}
