//! What is known about languages. Only the files in `profiles/` name one.

mod common_words;
mod lexicon;
mod profile;
pub(crate) mod spelling;

pub use lexicon::Lexicon;
pub(crate) use lexicon::cuts;
pub use profile::{Declension, HanTa, Profile, Side, SpellingRules, Words};
pub use spelling::Era;
