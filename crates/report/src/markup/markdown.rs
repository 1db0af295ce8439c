use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::pieces::{DROP, Piece, Rule, enclosed, replace};

/// The HTML that people write in Markdown. Any other tag is likelier a type, as in `List<T>`.
const TAGS: [&str; 18] = [
    "a", "b", "code", "details", "div", "img", "kbd", "p", "pre", "sub", "summary", "sup", "table", "td",
    "th", "tr", "video", "br",
];

pub fn to_text(marked: &str) -> String {
    let (mut text, mut events) =
        (String::with_capacity(marked.len()), Parser::new(marked).into_offset_iter());
    let mut address = None;
    while let Some((event, range)) = events.next() {
        let source = &marked[range];
        match event {
            Event::Text(more) | Event::Code(more) => text.push_str(&more),
            Event::InlineHtml(tag) => text.push_str(&replace(&tag, html)),
            Event::Start(tag @ (Tag::Image { .. } | Tag::HtmlBlock)) => {
                events.find(|(event, _)| *event == Event::End(tag.to_end()));
                text.extend((tag == Tag::HtmlBlock).then(|| replace(source, html)));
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

fn html<'a>(_: &str, rest: &'a str) -> Piece<'a> {
    if rest.starts_with("<!--") {
        return Some((rest.find("-->").map_or(rest.len(), |end| end + 3), DROP));
    }
    let (length, inner) = enclosed(rest, "<", ">")?;
    let name = inner.trim_matches('/').split(' ').next().filter(|name| TAGS.contains(name))?;
    Some((length, if name == "br" { Rule::Put("\n") } else { DROP }))
}
