//! The tags of STTS, UPOS and Penn (TreeTagger's variants too), as ours.

use std::sync::LazyLock;

use crate::{Language, Tag};

const NAMES: [(Tag, &str); 13] = [
    (Tag::Noun, "NN NOUN NNS"),
    (Tag::Name, "NE PROPN NNP NNPS NP NPS"),
    (Tag::Attributive, "ADJA"),
    (Tag::Predicative, "ADJD"),
    (Tag::Finite, "VVFIN VVIMP VERB VBD VBP VBZ VVD VVP VVZ"),
    (Tag::NonFinite, "VVINF VVIZU VVPP VB VBG VBN VV VVG VVN"),
    (Tag::Auxiliary, "VAFIN VAIMP VMFIN AUX MD VHD VHP VHZ"),
    (Tag::Particle, "PTKVZ RP"),
    (Tag::Adposition, "APPR APPRART APPO APZR ADP IN"),
    (Tag::Coordinator, "KON CCONJ CONJ CC"),
    (Tag::Subordinator, "KOUS KOUI PRELS PRELAT PWAV PWS SCONJ WDT WP WRB"),
    (Tag::Punctuation, "$, $. $( $[ PUNCT SENT , . : ( ) `` '' -LRB- -RRB- HYPH NFP"),
    (
        Tag::Other,
        "ART ADV CARD FM ITJ KOKOM PAV PROAV PDS PDAT PIS PIAT PIDAT PPER PPOSS PPOSAT PRF PWAT \
         PTKZU PTKNEG PTKANT PTKA TRUNC VAINF VAPP VMINF VMPP XY DET PRON NUM PART INTJ SYM X \
         CD DT EX FW LS PDT POS PRP PRP$ PP PP$ RB RBR RBS TO UH WP$ VH VHG VHN",
    ),
];
/// These do not tell attributive adjectives from others. In German the ending does.
const ANY_ADJECTIVE: [Short; 4] =
    [Short::of("ADJ"), Short::of("JJ"), Short::of("JJR"), Short::of("JJS")];

/// The first eight bytes of a label as one number, which is compared without a branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Short(pub u64);

impl Short {
    pub const fn of(text: &str) -> Self {
        let (mut bytes, mut at) = ([0; 8], 0);
        while at < text.len() && at < bytes.len() {
            bytes[at] = text.as_bytes()[at];
            at += 1;
        }
        Self(u64::from_le_bytes(bytes))
    }

    /// Hidden from the compiler, the names are all compared, and not searched by branches.
    #[inline(always)]
    pub fn is_among<const N: usize>(self, names: &'static [Self; N]) -> bool {
        std::hint::black_box(names).iter().fold(false, |found, &name| found | (name == self))
    }

    pub fn starts_with_digit(self) -> bool {
        (self.0 as u8).is_ascii_digit()
    }

    /// Whether this is a word's id in CoNLL-U, and not `1-2` or `3.1`.
    pub fn is_plain_id(self) -> bool {
        // `-` and `.` have bit 5 set and bit 4 clear, unlike digits and padding.
        (self.0 >> 1) & !self.0 & 0x1010_1010_1010_1010 == 0
    }

    fn slot(self) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
    }
}

/// So roomy that a lookup nearly always ends at its first slot. A `match` would mispredict on
/// most tokens, and cost more than all the rest of reading a line.
const SLOTS: usize = 2048;
static TABLE: LazyLock<[Option<(Short, Tag)>; SLOTS]> = LazyLock::new(|| {
    let mut table = [None; SLOTS];
    for (tag, names) in NAMES {
        for name in names.split(' ').map(Short::of) {
            let free = (name.slot()..).map(|slot| slot % SLOTS).find(|&slot| table[slot].is_none());
            table[free.expect("the table has room")] = Some((name, tag));
        }
    }
    table
});

impl Tag {
    /// Reads an STTS, UPOS or Penn tag of `form`; `None` for any other.
    pub fn parse(name: &str, form: &str, language: Language) -> Option<Self> {
        Self::from_short(Short::of(name), form, language)
    }

    #[inline(always)]
    pub(crate) fn from_short(name: Short, form: &str, language: Language) -> Option<Self> {
        let table = &*TABLE;
        let mut slot = name.slot();
        while let Some((known, tag)) = table[slot % SLOTS] {
            if known == name {
                let is_comma =
                    (tag == Self::Punctuation) & (form.len() == 1) & form.starts_with(',');
                return Some(if is_comma { Self::Comma } else { tag });
            }
            slot += 1;
        }
        let is_attributive = || language == Language::English || is_inflected(form);
        ANY_ADJECTIVE
            .contains(&name)
            .then(|| if is_attributive() { Self::Attributive } else { Self::Predicative })
    }
}

/// Whether a German adjective has an ending, or is an ordinal or one of those that take none.
fn is_inflected(form: &str) -> bool {
    matches!(form.as_bytes(), [.., b'e' | b'a' | b'.'] | [.., b'e', b'm' | b'n' | b'r' | b's'])
}
