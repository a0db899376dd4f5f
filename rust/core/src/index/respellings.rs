//! What the spelling rules did to a corpus, so that its maker can check them.

use foldhash::HashMap;

use super::{Index, PARAGRAPH_END};
use crate::Tag;
use crate::annotate::stated::common_start;
use crate::annotate::{Annotator, Era};

/// The commonest changes are among the commonest types.
const TYPES_SEARCHED: usize = 50_000;

impl Index {
    /// The forms that are counted in another spelling, with that and their frequency.
    pub fn respellings(&self, annotator: &Annotator) -> Vec<(&str, String, u64)> {
        let mut changes = HashMap::<_, u64>::default();
        for id in PARAGRAPH_END + 1..self.n_types().min(TYPES_SEARCHED) as u32 {
            let found = self.type_of(id);
            let modern = annotator.normalise_in(found.form, Era::Old);
            // Names stay, and so do doubtful words in a text of today. Their lemmas show it.
            let was_changed = || match common_start(found.lemma, &modern)
                .cmp(&common_start(found.lemma, found.form))
            {
                std::cmp::Ordering::Equal => {
                    found.tag != Tag::Name && annotator.normalise(found.form) == modern
                }
                order => order.is_gt(),
            };
            if modern != found.form && was_changed() {
                *changes.entry((found.form, modern.into_owned())).or_default() +=
                    self.type_counts[id as usize];
            }
        }
        let mut changes: Vec<_> =
            changes.into_iter().map(|((old, new), n)| (old, new, n)).collect();
        changes.sort_unstable_by_key(|&(old, _, count)| (std::cmp::Reverse(count), old));
        changes
    }
}
