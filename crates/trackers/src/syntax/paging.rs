use crate::node::{Name, Node};

/// What an API's pages say about the search that they are of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paging {
    /// The most reports that any page says there are.
    total: usize,
    has_earlier_page: bool,
    has_last_page: bool,
}

impl Paging {
    /// Notes the fields that a page has beside its records.
    pub(super) fn note(&mut self, page: &Node) {
        let total = page.text_of(&["total_count", "total"]).and_then(|it| it.parse().ok());
        let has_next = page.all(Name::of("page_info")).find_map(|it| it.text_of(&["has_next_page"]));
        let is_last = page.text_of(&["is_last"]).map(|it| it == "true").or(has_next.map(|it| it == "false"));
        self.join(Self {
            total: total.unwrap_or(0),
            has_earlier_page: is_last == Some(false),
            has_last_page: is_last == Some(true),
        });
    }

    pub fn join(&mut self, other: Self) {
        self.total = self.total.max(other.total);
        self.has_earlier_page |= other.has_earlier_page;
        self.has_last_page |= other.has_last_page;
    }

    /// Whether the search found more than so many records.
    pub fn has_more_than(self, records: usize) -> bool {
        self.total > records || (self.has_earlier_page && !self.has_last_page)
    }
}
