//! Duplicate links: finding them in comments and addresses, and deciding which way they run.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use dejabug_report::{Part, Report, Status};
use regex::Regex;

/// What a record says: that one report duplicates another. Either may be absent from the export.
pub struct Claim {
    pub duplicate: String,
    pub original: String,
    /// Whether it may run the wrong way.
    pub is_doubtful: bool,
}

/// The reports that a comment names as originals. It must state so: a remark that is struck out,
/// quoted or asked does not count.
pub fn named_in(remark: &str) -> impl Iterator<Item = &str> {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
        let opening = r"(?:clos(?:ing|ed) (?:this )?as |this is |is |marked this issue as )?(?:a )?";
        let reference = r"(?:[\w./-]*#|https?://\S+/issues/)[0-9]+";
        Regex::new(&format!(r"(?im)(?:^|[0-9], ){opening}duplicate of:? +({reference})( ?\?)?"))
            .expect("the pattern is valid")
    });
    STATEMENT
        .captures_iter(remark)
        .filter(|it| it.get(2).is_none())
        .filter_map(|it| Some(it.get(1)?.as_str()))
}

/// The id that `#4`, `owner/repo#4` or an issue's address stands for, in a report with the addresses
/// `homes`. A reference to another project stays whole, and so names no report of this one.
pub fn id_of<'a>(reference: &'a str, homes: &[&str]) -> &'a str {
    let Some((project, number)) = reference.rsplit_once("/issues/").or(reference.rsplit_once('#')) else {
        return reference;
    };
    let is_home = |home: &&str| {
        let home = home.rsplit_once("/issues/").unwrap_or_default().0.trim_end_matches("/-").to_lowercase();
        let project =
            project.trim_end_matches("/-").trim_start_matches("https:/").trim_start_matches("http:/");
        home.ends_with(&format!("/{}", project.trim_start_matches('/').to_lowercase()))
    };
    if project.is_empty() || homes.iter().any(is_home) { number } else { reference }
}

/// Gives each link to its duplicate. Where a claim is doubtful and only one of its ends was resolved
/// as a duplicate, that end is the duplicate.
pub fn settle(reports: &mut [Report], position_of: &HashMap<String, usize>, claims: &[Claim]) {
    let mut settled = HashSet::new();
    for Claim { duplicate, original, is_doubtful } in claims.iter().filter(|it| it.duplicate != it.original) {
        let is_resolved_so =
            |id| position_of.get(id).is_some_and(|&at| reports[at].status == Some(Status::Duplicate));
        let is_backwards = *is_doubtful && is_resolved_so(original) && !is_resolved_so(duplicate);
        let (duplicate, original) = if is_backwards { (original, duplicate) } else { (duplicate, original) };
        let is_reverse_of_another = *is_doubtful && settled.contains(&(original, duplicate));
        if let Some(&at) = position_of.get(duplicate).filter(|_| !is_reverse_of_another)
            && settled.insert((duplicate, original))
        {
            reports[at].duplicate_of.push(original.clone());
            reports[at].unknown.retain(|&part| part != Part::DuplicateOf);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_statement_names_an_original() {
        let named = |remark| named_in(remark).collect::<Vec<_>>();
        assert_eq!(named("Thanks!\nDuplicate of #4."), ["#4"]);
        assert_eq!(named("Closing as a duplicate of acme/app#4"), ["acme/app#4"]);
        assert_eq!(named("Related to #3, Is duplicate of #4, Has duplicate #5"), ["#4"]);
        for doubt in ["~~Duplicate of #4~~", "> Duplicate of #4", "Duplicate of #4?", "Not a duplicate of #4"]
        {
            assert!(named(doubt).is_empty(), "{doubt}");
        }
    }

    #[test]
    fn a_reference_to_another_project_names_no_report_of_this_one() {
        let id = |reference| id_of(reference, &["https://example.org/acme/app/issues/9"]);
        assert_eq!(["#4", "Acme/app#4", "https://example.org/acme/app/issues/4", "4"].map(id), ["4"; 4]);
        for foreign in ["acme/site#4", "me/app#4", "https://example.org/acme/app.io/issues/4"] {
            assert_eq!(id(foreign), foreign);
        }
    }
}
