//! Trac's RSS. An item is a ticket of a query, or a change of a ticket.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::Timestamp;
use quick_xml::Reader;
use quick_xml::events::Event;
use regex::Regex;

use crate::pull::reply::http_date;
use crate::rich_text::html_text;

/// The texts of an item's elements, by their names.
#[derive(Default)]
pub struct Item(HashMap<String, String>);

/// None unless it is a whole feed.
pub fn items(xml: &str) -> Option<Vec<Item>> {
    let (mut reader, mut items, mut is_in_item) = (Reader::from_str(xml), Vec::<Item>::new(), false);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) if is_in_item => {
                let (name, raw) = (tag.local_name(), reader.read_text(tag.name()).ok()?);
                let text = htmlize::unescape(raw.into_inner().trim()).into_owned();
                items.last_mut()?.0.insert(name.into_inner().to_owned(), text);
            }
            Event::Start(tag) if tag.name().into_inner() == "item" => {
                items.push(Item::default());
                is_in_item = true;
            }
            Event::End(tag) if tag.name().into_inner() == "rss" => return Some(items),
            Event::End(_) => is_in_item = false,
            Event::Eof => return None,
            _ => {}
        }
    }
}

impl Item {
    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn ticket(&self) -> &str {
        self.get("link").rsplit('/').next().unwrap_or_default()
    }

    pub fn time(&self) -> Option<Timestamp> {
        http_date(self.get("pubDate"))
    }

    pub fn author(&self) -> &str {
        self.get("creator")
    }

    /// A change's HTML is a list of the fields that it changed, if its title names any, and then its comment.
    fn parts(&self) -> (&str, &str) {
        let html = self.get("description");
        html.split_once("</ul>").filter(|_| !self.get("title").is_empty()).unwrap_or(("", html))
    }

    pub fn sets(&self, field: &str) -> bool {
        self.parts().0.contains(&format!("<strong>{field}</strong>"))
    }

    pub fn comment(&self) -> String {
        html_text(self.parts().1).trim().to_owned()
    }

    /// The tickets that its comment links to, however that was typed, after the first use of a word.
    pub fn tickets_after(&self, word: &str) -> Vec<String> {
        static LINK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"<a class="[^"]*ticket" href="[^"]*/ticket/([0-9]+)"#).expect("the pattern is valid")
        });
        // What a reply quotes is not its writer's claim.
        let html = self.parts().1.rsplit("</blockquote>").next().unwrap_or_default().to_lowercase();
        let rest = html.find(word).map_or("", |at| &html[at..]);
        LINK.captures_iter(rest).map(|it| it[1].to_owned()).collect()
    }
}
