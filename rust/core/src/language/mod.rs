//! What is known about languages. Word lists and endings are in `profiles/`; respelling and
//! umlauts are written for German.

mod common_words;
mod dictionary;
pub(crate) mod inflection;
mod letters;
mod lexicon;
mod profile;
pub(crate) mod spelling;
pub(crate) mod vocabulary;

pub(crate) use common_words::without_umlaut;
pub use inflection::Nouns;
pub use lexicon::Lexicon;
pub(crate) use lexicon::cuts;
pub(crate) use profile::without_end;
pub use profile::{Declension, HanTa, Profile, Replacements, Side, SpellingRules, Verbs, Words};
pub use spelling::Era;
pub use vocabulary::Vocabulary;
