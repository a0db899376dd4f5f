//! JSON Lines: each object is a document, and its plain values are the fields.

use std::io;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::{Converter, Input};
use crate::Fields;
use crate::read::documents::{write_bad_line, write_document};

pub(super) struct JsonLines {
    text: String,
}

impl JsonLines {
    pub fn new(text: &str) -> Self {
        Self { text: text.into() }
    }

    fn record(&self, line: &str) -> Result<(Fields, String), String> {
        let mut json = serde_json::Deserializer::from_str(line);
        let fields = json.deserialize_map(InOrder).and_then(|fields| json.end().and(Ok(fields)));
        let mut fields =
            fields.map_err(|cause| format!("this line is no JSON object ({cause})"))?;
        let text = fields.iter().position(|(name, _)| *name == self.text);
        let text = match text.map(|at| fields.remove(at).1) {
            Some(Value::String(text)) => text,
            Some(Value::Null) => String::new(),
            _ => return Err(format!("this record has no text under `{}`", self.text)),
        };
        fields.retain(|(_, value)| !(value.is_array() || value.is_object()));
        Ok((fields, text))
    }
}

impl Converter for JsonLines {
    fn convert(&mut self, input: &mut Input, lines: &mut String) -> io::Result<bool> {
        let Some((line, number)) = input.next_line()? else { return Ok(false) };
        let line = line.trim_start_matches('\u{feff}').trim();
        match self.record(line) {
            Ok((fields, text)) => write_document(&fields, &text, lines),
            Err(_) if line.is_empty() => {}
            Err(cause) => write_bad_line(number, &cause, lines),
        }
        Ok(true)
    }
}

/// `serde_json`'s own map would sort the keys.
struct InOrder;

impl<'de> Visitor<'de> for InOrder {
    type Value = Fields;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
