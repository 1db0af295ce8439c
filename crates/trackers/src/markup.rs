//! Turns a body's markup into text. Code and stack traces stay as they are.

use std::borrow::Cow;
use std::sync::LazyLock;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};
use regex_automata::meta::Regex;

use crate::node::{Name, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    Plain,
    Markdown,
    /// Jira's wiki markup.
    Jira,
    Trac,
    Html,
}

/// What becomes of a piece of markup.
#[derive(Clone, Copy)]
enum Rule {
    /// It opens or closes a block of code, within which no other rule applies.
    Fence,
    Drop,
    Put(&'static str),
    /// So many characters go from its start and from its end.
    Peel(usize, usize),
    /// A link's text stays, and after it the address, which follows this separator.
    Link(&'static str),
}
use Rule::*;

/// The HTML within Markdown. Any other tag is likelier a type, as in `List<T>`.
const MARKDOWN_HTML: &[(&str, Rule)] = &[
    (r"(?s)<!--.*?(?:-->|$)", Drop),
    (r"<br ?/?>", Put("\n")),
    (r"</?(?:a|b|code|details|div|img|kbd|p|pre|sub|summary|sup|table|td|th|tr|video)(?: [^>\n]*)?/?>", Drop),
];

const JIRA: &[(&str, Rule)] = &[
    (r"\{(?:code|noformat)(?::[^}\n]*)?\}", Fence),
    (r"\{(?:quote|color|panel|anchor)(?::[^}\n]*)?\}", Drop),
    (r"\{\{[^\n]+?\}\}", Peel(2, 2)),
    (r"![^!\s][^!\n]*\.(?i:png|jpe?g|gif)(?:\|[^!\n]*)?!", Drop),
    (r"\[[~^][^\]\n]+\]", Drop),
    (r"\[[^\[\]|\n]+\|https?:[^\]\n]+\]", Link("|")),
    (r"(?m)^ *(?:h[1-6]|bq)\. +", Drop),
    (r"(?-u:\B)\*[^*\s](?:[^*\n]*[^*\s])?\*(?-u:\B)", Peel(1, 1)),
];

const TRAC: &[(&str, Rule)] = &[
    (r"\{\{\{(?:\n?#![^\n]*)?|\}\}\}", Fence),
    (r"`[^`\n]+`", Peel(1, 1)),
    (r"\[\[BR\]\]", Put("\n")),
    (r"\[\[Image\([^\n]*?\)\]\]|'''", Drop),
    (r"(?m)^=+ | =+$", Drop),
];

const HTML: &[(&str, Rule)] = &[
    (r"(?is)<!--.*?-->|<style.*?</style>|<script.*?</script>", Drop),
    (r"(?i)(?:<br ?/?>|</(?:p|div|li|tr|pre|h[1-6]|blockquote)>)\n?", Put("\n")),
    (r"(?i)</t[dh]>", Put(" ")),
    (r"</?[A-Za-z][^<>]*>", Drop),
];

impl Markup {
    pub fn to_text(self, marked: &str) -> Cow<'_, str> {
        static COMPILED: [LazyLock<Rules>; 4] = [
            LazyLock::new(|| Rules::new(MARKDOWN_HTML)),
            LazyLock::new(|| Rules::new(JIRA)),
            LazyLock::new(|| Rules::new(TRAC)),
            LazyLock::new(|| Rules::new(HTML)),
        ];
        match self {
            Self::Plain => marked.into(),
            Self::Markdown => markdown_text(marked, &COMPILED[0]).into(),
            Self::Jira => COMPILED[1].apply(marked).into(),
            Self::Trac => COMPILED[2].apply(marked).into(),
            Self::Html => htmlize::unescape(COMPILED[3].apply(marked)),
        }
    }
}

fn markdown_text(marked: &str, html: &Rules) -> String {
    let (mut text, mut events) =
        (String::with_capacity(marked.len()), Parser::new(marked).into_offset_iter());
    let mut address = None;
    while let Some((event, range)) = events.next() {
        let source = &marked[range];
        match event {
            Event::Text(more) | Event::Code(more) => text.push_str(&more),
            Event::InlineHtml(tag) => text.push_str(&html.apply(&tag)),
            Event::Start(tag @ (Tag::Image { .. } | Tag::HtmlBlock)) => {
                events.find(|(event, _)| *event == Event::End(tag.to_end()));
                text.extend((tag == Tag::HtmlBlock).then(|| html.apply(source)));
            }
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) => address = Some(dest_url),
            Event::End(TagEnd::Link) => {
                text.extend(address.take().filter(|it| it.starts_with("http")).map(|it| format!(" {it}")));
            }
            // Such marks are mostly those of code that was pasted without a fence: `__init__`, `a*b*c`.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => text.push_str(&source[..1]),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if source.starts_with('_') => {
                text.push_str("__")
            }
            Event::Start(Tag::Strong | Tag::Link { .. }) | Event::End(TagEnd::Strong) => {}
            _ if text.is_empty() || text.ends_with('\n') => {}
            _ => text.push('\n'),
        }
    }
    text
}

struct Rules(Regex, &'static [(&'static str, Rule)]);

impl Rules {
    fn new(rules: &'static [(&str, Rule)]) -> Self {
        let patterns: Vec<&str> = rules.iter().map(|rule| rule.0).collect();
        Self(Regex::new_many(&patterns).expect("the patterns are valid"), rules)
    }

    fn apply(&self, marked: &str) -> String {
        let (mut text, mut done, mut in_code) = (String::with_capacity(marked.len()), 0, false);
        while let Some(found) = self.0.find(regex_automata::Input::new(marked).range(done..)) {
            text.push_str(&marked[done..found.start()]);
            let piece = &marked[found.range()];
            done = found.end();
            match self.1[found.pattern().as_usize()].1 {
                Fence => in_code = !in_code,
                // Every rule starts with an ASCII character, and the rest may hold the closing fence.
                _ if in_code => {
                    text.push_str(&piece[..1]);
                    done = found.start() + 1;
                }
                Drop => {}
                Put(replacement) => text.push_str(replacement),
                Peel(start, end) => text.push_str(&piece[start..piece.len() - end]),
                Link(separator) => text.push_str(&piece[1..piece.len() - 1].replacen(separator, " ", 1)),
            }
        }
        text + &marked[done..]
    }
}

/// The text of a tree in Jira Cloud's document format. Mentions of people have none.
pub fn document_text(node: &Node, text: &mut String) {
    node.all(Name::of("text")).for_each(|it| text.push_str(&it.text));
    node.all(Name::of("content")).for_each(|child| document_text(child, text));
    match node.text_of(&["type"]) {
        Some("paragraph" | "heading" | "codeBlock" | "hardBreak") => text.push('\n'),
        Some("inlineCard") => text.extend(node.all(Name::of("attrs")).filter_map(|it| it.text_of(&["url"]))),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::Markup::*;

    #[test]
    fn markup_goes_and_code_stays() {
        for (markup, marked, text) in [
            (
                Markdown,
                "## Steps<!-- be brief -->\n**Run** `a*b` on Vec<T> in __init__ ![shot](s.png)\n```html\n<p>**x**<!--\n```\n[docs](https://example.org)",
                "Steps\nRun a*b on Vec<T> in __init__ \n<p>**x**<!--\ndocs https://example.org\n",
            ),
            (
                Jira,
                "h2. Steps\n*Run* {{a*b}} [~kim] !shot.png|thumbnail!{code:java}a[~i] = *p*;{code} [docs|https://example.org]",
                "Steps\nRun a*b  a[~i] = *p*; docs https://example.org",
            ),
            (
                Trac,
                "== Steps ==\n'''Run'''[[BR]]{{{\n#!python\nx = '''y'''\n}}}",
                "Steps\nRun\n\nx = '''y'''\n",
            ),
            (
                Html,
                "<p>Run&nbsp;<b>it</b></p><pre>at List&lt;T&gt;.add</pre>",
                "Run\u{A0}it\nat List<T>.add\n",
            ),
        ] {
            assert_eq!(markup.to_text(marked), text);
        }
    }
}
