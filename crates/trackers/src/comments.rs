//! Reads comments, of which only people's public ones are kept.

use crate::dates::{self, Date};
use crate::node::{Name, Node};
use crate::status::is_yes;

/// Where a comment has its text. Jira Cloud's is a document.
const TEXTS: [&str; 4] = ["thetext", "text", "body", "notes"];
const TIMES: [&str; 7] = ["created", "created_at", "created_on", "creation_time", "bug_when", "time", "date"];
/// A comment is private if one of these says anything but no. Jira restricts one to a level or a role.
const PRIVATE: [&str; 8] = [
    "private",
    "is_private",
    "private_notes",
    "internal",
    "confidential",
    "visibility",
    "level",
    "role_level",
];
const AUTHORS: [&str; 4] = ["author", "user", "creator", "who"];
const NAMES: [&str; 4] = ["login", "username", "name", "display_name"];
/// Well-known bots whose names do not say so, where an export drops GitHub's `[bot]`.
const BOTS: [&str; 6] = ["github-actions", "dependabot", "renovate", "stale", "codecov", "hudson"];

/// A comment as an export has it.
pub struct Remark<'n> {
    node: &'n Node<'n>,
    /// Jira's CSV packs the time, the author and the text into one cell.
    cell: Option<(Date, &'n str, &'n str)>,
}

impl<'n> Remark<'n> {
    pub fn new(node: &'n Node<'n>) -> Self {
        let cell = || {
            let (time, rest) = node.text.split_once(';')?;
            let (author, text) = rest.split_once(';')?;
            Some((dates::parse(time.trim())?, author, text))
        };
        Self { node, cell: if node.children.is_empty() { cell() } else { None } }
    }

    /// Whether the node only says how many comments there are.
    pub fn is_count(node: &Node) -> bool {
        let is_number = node.children.is_empty() && node.text.trim().parse::<u32>().is_ok();
        is_number || (node.text_of(&["total_count"]).is_some() && node.children.len() == 1)
    }

    /// The node of its text, if that is a document or a field of its own.
    pub fn text_node(&self) -> Option<&'n Node<'n>> {
        TEXTS.iter().find_map(|name| self.node.all(Name::of(name)).next())
    }

    /// Its text, unless it is private.
    pub fn text(&self) -> Option<&'n str> {
        let own = self.cell.map_or(&*self.node.text, |(.., text)| text);
        (!self.is_private()).then(|| self.text_node().map_or(own, |it| &it.text))
    }

    pub fn created(&self) -> Option<Date> {
        self.cell.map(|(time, ..)| time).or_else(|| dates::parse(self.node.text_of(&TIMES)?))
    }

    /// Bugzilla's description is its comment number zero. An export may lack it, if it is private.
    pub fn is_numbered_first(&self) -> bool {
        self.node.text_of(&["count", "comment_count"]).is_none_or(|count| count == "0")
    }

    fn is_private(&self) -> bool {
        let mut marks = PRIVATE.iter().flat_map(|name| self.node.all(Name::of(name)));
        marks.any(|it| !it.children.is_empty() || is_yes(it.text.trim()))
            || self.node.text_of(&["jsd_public", "public"]) == Some("false")
    }

    /// Whether a program wrote it: a bot, or the tracker itself.
    pub fn is_automatic(&self) -> bool {
        let mut authors = AUTHORS.iter().flat_map(|name| self.node.all(Name::of(name)));
        let is_bot = |author: &Node| {
            author.text_of(&["bot", "is_bot"]).is_some_and(is_yes)
                || matches!(author.text_of(&["type", "typename", "account_type"]), Some("Bot" | "app"))
                || is_bots_name(&author.text)
                || NAMES.iter().filter_map(|name| author.text_of(&[name])).any(is_bots_name)
        };
        let is_starred = |text: &str| text.starts_with("*** ") && text.ends_with(" ***");
        self.node.text_of(&["system"]).is_some_and(is_yes)
            || self.text().is_some_and(|text| is_starred(text.trim()))
            || self.cell.is_some_and(|(_, author, _)| is_bots_name(author))
            || authors.any(is_bot)
    }
}

/// Such as `stale[bot]`, `project_7_bot_3f` and `Release Bot`, but not `Talbot`.
fn is_bots_name(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    let name = name.trim_start_matches("app/");
    BOTS.contains(&name)
        || name.split(|c: char| !c.is_alphanumeric()).any(|word| ["bot", "bots", "githubbot"].contains(&word))
}
