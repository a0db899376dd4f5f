//! Finding types by their text, in any letter case.

use rayon::prelude::*;

use super::{Index, PARAGRAPH_END};
use crate::interner::Interner;
use crate::{Pos, Runtime};

const WILDCARD: char = '*';

impl Index {
    /// For each lower-case text, the types whose form or lemma it is.
    pub fn find_types(&self, texts: &[String], runtime: &Runtime) -> Vec<Vec<u32>> {
        let mut wanted = Interner::default();
        let keys: Vec<_> = texts.iter().map(|text| wanted.intern(text)).collect();
        let mut initials = [false; 256];
        texts
            .iter()
            .filter_map(|text| text.bytes().next())
            .for_each(|b| initials[b as usize] = true);
        let mut types = vec![Vec::new(); wanted.strings.len()];
        for (key, id) in self.types_where(&initials, true, |text| wanted.find(text), runtime) {
            types[key as usize].push(id);
        }
        keys.into_iter().map(|key| types[key as usize].clone()).collect()
    }

    /// The types whose form, or with `or_lemma` whose lemma, fits a lower-case pattern in which `*`
    /// stands for any letters. A pattern with `*` fits no punctuation.
    pub fn types_like(&self, pattern: &str, or_lemma: bool, runtime: &Runtime) -> Vec<u32> {
        let parts: Vec<_> = pattern.split(WILDCARD).collect();
        let initials =
            std::array::from_fn(|b| parts[0].bytes().next().is_none_or(|own| own == b as u8));
        let key = |text: &str| fits(&parts, text).then_some(0);
        let ids = self.types_where(&initials, or_lemma, key, runtime).into_iter().map(|(_, id)| id);
        ids.filter(|&id| parts.len() == 1 || self.tags[id as usize].pos() != Pos::Punctuation)
            .collect()
    }

    /// Ascending types, each with the key that its form or lemma has in lower case. Only texts
    /// that begin with one of the bytes in `initials` have a key.
    fn types_where(
        &self,
        initials: &[bool; 256],
        or_lemma: bool,
        key: impl Fn(&str) -> Option<u32> + Sync,
        runtime: &Runtime,
    ) -> Vec<(u32, u32)> {
        let key_of = |text: &str, lower: &mut String| {
            let first = text.bytes().next()?;
            if first.is_ascii() && !initials[first.to_ascii_lowercase() as usize] {
                return None;
            }
            if text.is_ascii() {
                text.clone_into(lower);
                lower.make_ascii_lowercase();
            } else {
                *lower = text.to_lowercase();
            }
            key(lower)
        };
        let keyed = |lower: &mut String, id: u32| {
            let found = self.type_of(id);
            let form = key_of(found.form, lower);
            let lemma = or_lemma.then(|| key_of(found.lemma, lower)).flatten();
            [form, lemma.filter(|_| lemma != form)].into_iter().flatten().map(move |key| (key, id))
        };
        let ids = (PARAGRAPH_END + 1..self.n_types() as u32).into_par_iter();
        runtime.install(|| ids.map_init(String::new, keyed).flatten_iter().collect())
    }
}

/// `parts` are what stands between the wildcards.
fn fits(parts: &[&str], text: &str) -> bool {
    let [first, inner @ .., last] = parts else { return parts == [text] };
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|text| inner.iter().try_fold(text, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
