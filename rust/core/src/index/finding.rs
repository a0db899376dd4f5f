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
        let beginnings = Beginnings::of(texts.iter().map(|text| (text.as_str(), false)));
        let mut types = vec![Vec::new(); wanted.strings.len()];
        for (key, id) in self.types_where(&beginnings, true, |text| wanted.find(text), runtime) {
            types[key as usize].push(id);
        }
        keys.into_iter().map(|key| types[key as usize].clone()).collect()
    }

    /// The types whose form, or with `or_lemma` whose lemma, fits a lower-case pattern in which `*`
    /// stands for any letters. A pattern with `*` fits no punctuation.
    pub fn types_like(&self, pattern: &str, or_lemma: bool, runtime: &Runtime) -> Vec<u32> {
        let parts: Vec<_> = pattern.split(WILDCARD).collect();
        let beginnings = Beginnings::of([(parts[0], parts.len() > 1)].into_iter());
        let key = |text: &str| fits(&parts, text).then_some(0);
        let ids =
            self.types_where(&beginnings, or_lemma, key, runtime).into_iter().map(|(_, id)| id);
        ids.filter(|&id| parts.len() == 1 || self.types.tags[id as usize].pos() != Pos::Punctuation)
            .collect()
    }

    /// Ascending types, each with the key that its form or lemma has in lower case. Only texts
    /// with one of the `beginnings` have a key.
    fn types_where(
        &self,
        beginnings: &Beginnings,
        or_lemma: bool,
        key: impl Fn(&str) -> Option<u32> + Sync,
        runtime: &Runtime,
    ) -> Vec<(u32, u32)> {
        let key_of = |text: &str, lower: &mut String| {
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
        let may_fit = |&id: &u32| {
            self.types.initials[id as usize].iter().any(|&own| beginnings.0[own as usize])
        };
        let ids: Vec<_> = (PARAGRAPH_END + 1..self.n_types() as u32).filter(may_fit).collect();
        runtime
            .install(|| ids.into_par_iter().map_init(String::new, keyed).flatten_iter().collect())
    }
}

/// For each value of [`initials`], whether a text that has it may be wanted.
struct Beginnings(Vec<bool>);

impl Beginnings {
    /// Of some texts, each with whether it may go on.
    fn of<'a>(texts: impl Iterator<Item = (&'a str, bool)>) -> Self {
        let mut wanted = vec![false; 1 << 16];
        for (text, goes_on) in texts {
            let own = initials(text) as usize;
            match text.len() {
                0 if goes_on => wanted.fill(true),
                1 if goes_on => wanted[own..own + 256].fill(true),
                _ if own == UNSURE as usize => wanted.fill(true),
                _ => wanted[own] = true,
            }
        }
        wanted[UNSURE as usize] = true;
        Self(wanted)
    }
}

/// For a text that may begin with *İ* or the kelvin sign, whose lower case begins with ASCII.
const UNSURE: u16 = u16::MAX;

/// A text's first two bytes, which are the same in any letter case. All beyond ASCII are as one.
#[inline]
pub(super) fn initials(text: &str) -> u16 {
    let bytes = [0, 1].map(|at| text.as_bytes().get(at).copied().unwrap_or(0));
    let folded = bytes.map(|byte| byte.to_ascii_lowercase().min(0x80));
    if bytes.contains(&0xc4) || bytes.contains(&0xe2) { UNSURE } else { u16::from_be_bytes(folded) }
}

/// `parts` are what stands between the wildcards.
fn fits(parts: &[&str], text: &str) -> bool {
    let [first, inner @ .., last] = parts else { return parts == [text] };
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|text| inner.iter().try_fold(text, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}
