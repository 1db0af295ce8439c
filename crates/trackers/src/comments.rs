//! Reads comments, of which only people's public ones are kept.

use crate::dates::{self, Date};
use crate::node::{Name, Node};
use crate::status::{hides, is_yes};

/// In a comment that dejabug itself posted.
pub const OWN_MARKER: &str = "<!-- dejabug -->";

/// Where a comment has its text. Jira Cloud's is a document.
const TEXTS: [&str; 6] = ["thetext", "text", "body", "notes", "note", "content"];
const TIMES: [&str; 9] = [
    "created",
    "created_at",
    "created_on",
    "creation_time",
    "bug_when",
    "time",
    "date",
    "timestamp",
    "date_submitted",
];
/// A comment is private if one of these says anything but no. Jira restricts one to a level or a role.
const PRIVATE: [&str; 9] = [
    "private",
    "is_private",
    "private_notes",
    "internal",
    "confidential",
    "visibility",
    "level",
    "role_level",
    "group_level",
];
/// How GitHub describes the people who may write to a repository.
const WRITERS: [&str; 3] = ["OWNER", "MEMBER", "COLLABORATOR"];
const AUTHORS: [&str; 5] = ["author", "user", "creator", "who", "reporter"];
const NAMES: [&str; 4] = ["login", "username", "name", "display_name"];
/// Well-known bots whose names do not say so, where an export drops GitHub's `[bot]`.
const BOTS: [&str; 6] = ["github-actions", "dependabot", "renovate", "stale", "codecov", "hudson"];

/// A comment as an export has it.
pub struct Remark<'n> {
    node: &'n Node<'n>,
    cell: Option<Cell<'n>>,
}

/// A comment that a table has packed into text.
#[derive(Clone, Copy)]
struct Cell<'n> {
    created: Option<Date>,
    author: &'n str,
    text: &'n str,
    is_private: bool,
}

impl<'n> Cell<'n> {
    /// Jira's is `time;author;text`. Some sites add `;group;role;internal`, empty for a public comment,
    /// or the last alone. A text that merely ends so is lost, which is the safer mistake.
    fn of_jira(cell: &'n str) -> Option<Self> {
        let (time, rest) = cell.split_once(';')?;
        let (author, rest) = rest.split_once(';')?;
        let created = Some(dates::parse(time.trim())?);
        let marks: Vec<&str> = rest.trim_end().rsplitn(4, ';').collect();
        let is_name = |mark: &str| !mark.starts_with(' ') && !mark.contains(['\n', '(', '{', '}', '=']);
        let (text, is_private) = match marks[..] {
            [internal @ ("" | "true" | "false"), role, group, text] if is_name(role) && is_name(group) => {
                (text, internal == "true" || !role.is_empty() || !group.is_empty())
            }
            [internal, _, ..] if internal.trim() == "true" => (rest, true),
            _ => (rest.strip_suffix(";false").unwrap_or(rest), false),
        };
        Some(Self { created, author, text, is_private })
    }

    /// Mantis heads each note with `@author time`, and says in brackets between them if it is private.
    fn of_mantis(note: &'n str) -> Self {
        let (heading, text) = note.split_once('\n').unwrap_or_default();
        let mut times = heading.match_indices(' ').map(|(at, _)| heading.split_at(at));
        let dated = times.find_map(|(author, time)| Some((author, dates::parse(time.trim())?)));
        let is_private = heading.contains('(') || !heading.starts_with('@');
        Self { created: dated.map(|it| it.1), author: dated.map_or("", |it| it.0), text, is_private }
    }
}

impl<'n> Remark<'n> {
    pub fn new(node: &'n Node<'n>) -> Self {
        Self { node, cell: node.children.is_empty().then(|| Cell::of_jira(&node.text)).flatten() }
    }

    /// The notes in a cell of Mantis's table, which has the newest first.
    pub fn all_in(node: &'n Node<'n>) -> impl Iterator<Item = Self> {
        node.text.trim().rsplit("\n=-=\n").map(move |note| Self { node, cell: Some(Cell::of_mantis(note)) })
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

    /// Its text, unless it is private or dejabug's own.
    pub fn text(&self) -> Option<&'n str> {
        let own = self.cell.map_or(&*self.node.text, |it| it.text);
        let text = self.text_node().map_or(own, |it| &it.text);
        (!self.is_private() && !text.contains(OWN_MARKER)).then_some(text)
    }

    pub fn created(&self) -> Option<Date> {
        self.cell.and_then(|it| it.created).or_else(|| dates::parse(self.node.text_of(&TIMES)?))
    }

    /// GitHub lets only those with write access mark a duplicate. Other exports do not say who has it.
    pub fn may_mark_duplicates(&self) -> bool {
        self.node
            .text_of(&["author_association"])
            .is_none_or(|it| WRITERS.iter().any(|writer| it.eq_ignore_ascii_case(writer)))
    }

    /// Bugzilla's description is its comment number zero. An export may lack it, if it is private.
    pub fn is_numbered_first(&self) -> bool {
        self.node.text_of(&["count", "comment_count"]).is_none_or(|count| count == "0")
    }

    fn is_private(&self) -> bool {
        let mut marks = PRIVATE.iter().flat_map(|name| self.node.all(Name::of(name)));
        marks.any(|it| !it.children.is_empty() || is_yes(it.text.trim()))
            || self.node.text_of(&["jsd_public", "public"]) == Some("false")
            || self.node.all(Name::of("view_state")).any(hides)
            || self.cell.is_some_and(|it| it.is_private)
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
        self.node.text_of(&["system", "is_meta"]).is_some_and(is_yes)
            || self.text().is_some_and(|text| is_starred(text.trim()))
            || self.cell.is_some_and(|it| is_bots_name(it.author))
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
