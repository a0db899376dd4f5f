//! The title, author and year in a TEI header.

use serde_json::Value;

use super::tei::Element;
use crate::Fields;

/// Within an author, these are about the name and no part of it.
const NO_NAME: [&str; 6] = ["idno", "note", "date", "affiliation", "birth", "death"];
/// A date within these is one of a life.
const PERSONS: [&str; 5] = ["author", "editor", "persName", "person", "name"];

#[derive(Default)]
pub(super) struct Header {
    id: Option<String>,
    title: String,
    has_title: bool,
    authors: Vec<String>,
    has_surname: bool,
    /// With how remote it is from the writing of the text.
    year: Option<(u8, i16)>,
}

impl Header {
    pub fn new(id: Option<String>) -> Self {
        Self { id, ..Self::default() }
    }

    /// `path` ends in the element that starts. `when` is the date in its attributes.
    pub fn start(&mut self, path: &[Element], when: Option<&str>) {
        if ends_in(path, "titleStmt", "author") && !is_in(path, "sourceDesc") {
            self.authors.push(String::new());
            self.has_surname = false;
        }
        self.date(path, when.unwrap_or(""));
    }

    pub fn end(&mut self, path: &[Element]) {
        self.has_title |= ends_in(path, "titleStmt", "title") && !self.title.trim().is_empty();
    }

    pub fn text(&mut self, path: &[Element], text: &str) {
        self.date(path, text);
        if !is_in(path, "titleStmt")
            || is_in(path, "sourceDesc")
            || NO_NAME.iter().any(|name| is_in(path, name))
        {
            return;
        }
        if let Some(author) = self.authors.last_mut().filter(|_| is_in(path, "author")) {
            let (is_forename, is_surname) = (is_in(path, "forename"), is_in(path, "surname"));
            if is_forename && self.has_surname && !author.contains(',') {
                *author = format!("{}, ", author.trim_end());
            }
            self.has_surname |= is_surname;
            let is_part = is_forename || is_surname;
            author.extend([text, if is_part { " " } else { "" }]);
        } else if is_in(path, "title") && !self.has_title {
            self.title.push_str(text);
        }
    }

    /// The date of the digital edition says nothing of the text, and is never taken.
    fn date(&mut self, path: &[Element], text: &str) {
        let is_of =
            |kinds: &[&str]| path.iter().any(|element| kinds.contains(&element.kind.as_str()));
        let is_date = is_in(path, "date") && !PERSONS.iter().any(|name| is_in(path, name));
        let remoteness = if (is_date
            && (is_in(path, "creation")
                || is_of(&["firstEdition", "firstPublication", "creation"])))
            || (is_in(path, "event") && is_of(&["print", "written"]))
        {
            0
        } else if is_date && is_in(path, "sourceDesc") && !is_of(&["digitalSource"]) {
            1
        } else {
            return;
        };
        let digits = text.split(|letter: char| !letter.is_ascii_digit()).find(|run| run.len() == 4);
        if let Some(year) = digits.and_then(|digits| digits.parse::<i16>().ok())
            && self.year.is_none_or(|(known, _)| remoteness < known)
        {
            // Before Christ, a year has a sign and leading zeros: `-0044`.
            self.year = Some((remoteness, if text.starts_with("-0") { -year } else { year }));
        }
    }

    pub fn fields(self) -> Fields {
        let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let value = |text: String| if text.is_empty() { Value::Null } else { text.into() };
        let authors: Vec<_> = self.authors.iter().map(|author| tidy(author)).collect();
        let id = self.id.map(|id| ("id".into(), id.into()));
        let stated = [
            ("title".into(), value(tidy(&self.title))),
            ("author".into(), value(authors.join("; "))),
            ("year".into(), self.year.map(|(_, year)| year).into()),
        ];
        id.into_iter().chain(stated).collect()
    }
}

fn is_in(path: &[Element], name: &str) -> bool {
    path.iter().any(|element| element.name == name)
}

fn ends_in(path: &[Element], parent: &str, name: &str) -> bool {
    matches!(path, [.., above, last] if above.name == parent && last.name == name)
}
