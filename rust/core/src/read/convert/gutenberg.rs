//! Project Gutenberg's texts, without what stands before their start mark and after their end mark.

use std::io;

use super::{Converter, Input};

/// How the paragraph begins that credits the volunteers.
const CREDITS: [&str; 3] = ["produced by", "e-text prepared by", "this etext was"];
/// These stand for italics, spaced letters and bold type.
const EMPHASIS: [char; 3] = ['_', '~', '='];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Gutenberg {
    #[default]
    Outside,
    AtStart,
    InCredits,
    InText,
    InPicture,
}

impl Converter for Gutenberg {
    fn convert(&mut self, input: &mut Input, lines: &mut String) -> io::Result<bool> {
        let Some((line, _)) = input.next_line()? else { return Ok(false) };
        let words = line.trim_start_matches(['*', ' ']).trim_end().to_lowercase();
        let is_mark = |start| words.starts_with(start) && words.contains("project gutenberg");
        *self = match *self {
            _ if is_mark("start of") => Self::AtStart,
            _ if is_mark("end of") || is_mark("ende dieses") => Self::Outside,
            Self::AtStart if CREDITS.iter().any(|start| words.starts_with(start)) => {
                Self::InCredits
            }
            Self::AtStart | Self::InText if words.starts_with("[illustration") => Self::InPicture,
            Self::InCredits if words.is_empty() => Self::AtStart,
            Self::AtStart if !words.is_empty() => Self::InText,
            state => state,
        };
        // A blank line keeps the others their numbers.
        lines.extend(if *self == Self::InText { &line } else { "\n" }.split(EMPHASIS));
        if *self == Self::InPicture && (words.contains(']') || words.is_empty()) {
            *self = Self::InText;
        }
        Ok(true)
    }
}
