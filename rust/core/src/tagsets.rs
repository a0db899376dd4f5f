//! The tags of STTS, UPOS, Penn, CLAWS and the RFTagger, as ours.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use crate::{Profile, Tag};

/// What a tag says of its token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Is(Tag),
    /// An adjective, of a tag set that does not tell attributive ones from others.
    Adjective,
}
use Role::{Adjective, Is};

type Names = &'static [(Role, &'static str)];

/// With the tags for web and chat text of EmpiriST.
const STTS: Names = &[
    (Is(Tag::Noun), "NN"),
    (Is(Tag::Name), "NE"),
    (Is(Tag::Attributive), "ADJA"),
    (Is(Tag::Predicative), "ADJD"),
    (Is(Tag::Finite), "VVFIN VVIMP"),
    (Is(Tag::NonFinite), "VVINF VVIZU VVPP"),
    (Is(Tag::Auxiliary), "VAFIN VAIMP VMFIN"),
    (Is(Tag::Particle), "PTKVZ"),
    (Is(Tag::Adposition), "APPR APPRART APPO APZR"),
    (Is(Tag::Coordinator), "KON"),
    (Is(Tag::Subordinator), "KOUS KOUI PRELS PRELAT PWAV PWS"),
    (Is(Tag::Punctuation), "$, $. $( $["),
    (
        Is(Tag::Other),
        "ART ADV CARD FM ITJ KOKOM PAV PROAV PROP PDS PDAT PIS PIAT PIDAT PPER PPOSS PPOSAT PRF \
         PWAT PTKZU PTKNEG PTKANT PTKA TRUNC VAINF VAPP VMINF VMPP XY ADR ADVART AKW DM EML \
         EMOASC EMOIMG HST KOUSPPER ONO PPERPPER PTKIFG PTKMA PTKMWL URL VAPPER VMPPER VVPPER",
    ),
];
/// With the like tags of the British National Corpus.
const UPOS: Names = &[
    (Is(Tag::Noun), "NOUN SUBST"),
    (Is(Tag::Name), "PROPN"),
    (Adjective, "ADJ"),
    (Is(Tag::Finite), "VERB"),
    (Is(Tag::Auxiliary), "AUX"),
    (Is(Tag::Adposition), "ADP PREP"),
    (Is(Tag::Coordinator), "CCONJ CONJ"),
    (Is(Tag::Subordinator), "SCONJ"),
    (Is(Tag::Punctuation), "PUNCT STOP"),
    (Is(Tag::Other), "ADV DET PRON NUM PART PRT INTJ INTERJ SYM UNC X"),
];
/// With TreeTagger's variants.
const PENN: Names = &[
    (Is(Tag::Noun), "NN NNS"),
    (Is(Tag::Name), "NNP NNPS NP NPS"),
    (Adjective, "JJ JJR JJS"),
    (Is(Tag::Finite), "VBD VBP VBZ VVD VVP VVZ"),
    (Is(Tag::NonFinite), "VB VBG VBN VV VVG VVN"),
    (Is(Tag::Auxiliary), "MD VHD VHP VHZ"),
    (Is(Tag::Particle), "RP"),
    (Is(Tag::Adposition), "IN"),
    (Is(Tag::Coordinator), "CC"),
    (Is(Tag::Subordinator), "WDT WP WRB"),
    (Is(Tag::Punctuation), "SENT , . : ( ) `` '' -LRB- -RRB- HYPH NFP"),
    (
        Is(Tag::Other),
        "ADD AFX CD DT EX FW GW LS PDT POS PRP PRP$ PP PP$ PPZ RB RBR RBS SYM TO UH WP$ VH VHG VHN",
    ),
];
/// C5, of the British National Corpus, and C7, of COCA.
const CLAWS: Names = &[
    (Is(Tag::Noun), "NN NN0 NN1 NN2 ND1 NNA NNB NNL1 NNL2 NNT1 NNT2 NNU NNU1 NNU2"),
    (Is(Tag::Name), "NP NP0 NP1 NP2 NPD1 NPD2 NPM1 NPM2"),
    (Adjective, "AJ0 AJC AJS JJ JJR JJT JK"),
    (Is(Tag::Finite), "VV0 VVB VVD VVZ"),
    (Is(Tag::NonFinite), "VVG VVGK VVI VVN VVNK"),
    (
        Is(Tag::Auxiliary),
        "VB0 VBB VBD VBDR VBDZ VBM VBR VBZ VD0 VDB VDD VDZ VH0 VHB VHD VHZ VM VM0 VMK",
    ),
    (Is(Tag::Particle), "AVP RP RPK"),
    (Is(Tag::Adposition), "PRF PRP IF II IO IW"),
    (Is(Tag::Coordinator), "CJC CC CCB"),
    (Is(Tag::Subordinator), "CJS CJT CS CSA CSN CST CSW"),
    (
        Is(Tag::Punctuation),
        "PUL PUN PUQ PUR Y YBL YBR YCOL YCOM YDSH YEX YLIP YQUE YQUO YSCOL YSTP , . : ; ! ? ( ) \" -",
    ),
    (
        Is(Tag::Other),
        "AT0 AV0 AVQ CRD DPS DT0 DTQ EX0 ITJ ORD PNI PNP PNQ PNX POS TO0 UNC XX0 ZZ0 APPGE AT AT1 \
         BCL DA DA1 DA2 DAR DAT DB DB2 DD DD1 DD2 DDQ DDQGE DDQV EX FO FU FW GE MC MC1 MC2 MCGE \
         MCMC MD MF NNO NNO2 PN PN1 PNQO PNQS PNQV PNX1 PPGE PPH1 PPHO1 PPHO2 PPHS1 PPHS2 PPIO1 \
         PPIO2 PPIS1 PPIS2 PPX1 PPX2 PPY RA REX RG RGQ RGQV RGR RGT RL RR RRQ RRQV RRR RRT RT TO \
         UH VBG VBI VBN VDG VDI VDN VHG VHI VHN XX ZZ1 ZZ2",
    ),
];
const RFTAGGER: Names = &[
    (Is(Tag::Noun), "N.REG"),
    (Is(Tag::Name), "N.NAME"),
    (Is(Tag::Attributive), "ADJA"),
    (Is(Tag::Predicative), "ADJD"),
    (Is(Tag::Finite), "VFIN.FULL VIMP.FULL"),
    (Is(Tag::NonFinite), "VINF.FULL VPP.FULL"),
    (Is(Tag::Auxiliary), "VFIN VIMP"),
    (Is(Tag::Particle), "PART.VERB"),
    (Is(Tag::Adposition), "APPR APPRART APPO APZR"),
    (Is(Tag::Coordinator), "CONJ.COORD"),
    (Is(Tag::Subordinator), "CONJ.SUBFIN CONJ.SUBINF PRO.REL"),
    (Is(Tag::Punctuation), "SYM.PUN SYM.PAREN SYM.QUOT"),
    (Is(Tag::Other), "ADV ART CARD CONJ FM ITJ PART PRO PROADV SYM TRUNC VINF VPP"),
];

/// What a universal tag leaves open, and `annotate` therefore notes in CoNLL-U's last column.
const NOTED: [(Tag, &str, &str); 6] = [
    (Tag::Attributive, "ADJ", "Role=Attributive"),
    (Tag::Predicative, "ADJ", "Role=Predicative"),
    (Tag::Finite, "VERB", "Role=Finite"),
    (Tag::NonFinite, "VERB", "Role=NonFinite"),
    (Tag::Adposition, "ADP", "Role=Adposition"),
    (Tag::Particle, "ADP", "Role=Particle"),
];

/// The universal tag and the note that together stand for a tag.
pub(crate) fn universal(tag: Tag) -> (&'static str, &'static str) {
    let plain = || match tag {
        Tag::Other => "X",
        Tag::Comma => "PUNCT",
        _ => entries(UPOS).find(|&(_, role)| role == Is(tag)).map_or("X", |(name, _)| name),
    };
    NOTED
        .iter()
        .find(|noted| noted.0 == tag)
        .map_or_else(|| (plain(), "_"), |noted| (noted.1, noted.2))
}

/// The inverse of [`universal`]. A note that no longer fits its tag is void.
#[cold]
pub(crate) fn noted(upos: &str, note: &str) -> Option<Tag> {
    NOTED.iter().find(|noted| noted.1 == upos && note.starts_with(noted.2)).map(|noted| noted.0)
}

/// Whether these lines are as `annotate` writes them, which has a note on nearly every sentence.
pub(crate) fn has_notes(lines: &str) -> bool {
    const SEARCHED_BYTES: usize = 1 << 14;
    let start = &lines.as_bytes()[..lines.len().min(SEARCHED_BYTES)];
    memchr::memmem::find_iter(start, "\tRole=")
        .any(|at| NOTED.iter().any(|noted| lines[at + 1..].starts_with(noted.2)))
}

/// The tags of a corpus. The first three do not contradict each other, and may be mixed.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
pub enum TagSet {
    /// The Stuttgart-Tübingen tag set.
    #[serde(rename = "STTS")]
    Stts,
    /// The tags of Universal Dependencies.
    #[default]
    #[serde(rename = "UPOS")]
    Upos,
    /// The tags of the Penn Treebank and of TreeTagger.
    Penn,
    /// CLAWS 5 and 7.
    #[serde(rename = "CLAWS")]
    Claws,
    /// The RFTagger's tags.
    #[serde(rename = "RFTagger")]
    RfTagger,
}

static ROLES: LazyLock<[HashMap<&str, Role>; 5]> =
    LazyLock::new(|| [STTS, UPOS, PENN, CLAWS, RFTAGGER].map(|names| entries(names).collect()));

fn entries(names: Names) -> impl Iterator<Item = (&'static str, Role)> {
    names.iter().flat_map(|&(role, names)| names.split(' ').map(move |name| (name, role)))
}

impl TagSet {
    /// A tag of this set, in any case and with any detail after it: `nn1`, `AJ0-NN1`, `NN.Nom.Sg`.
    pub fn tag(self, name: &str) -> Option<Tag> {
        self.role(name).map(|role| role.tag("", || true))
    }

    fn role(self, name: &str) -> Option<Role> {
        let (roles, name) = (&ROLES[self as usize], name.trim().to_ascii_uppercase());
        let details = name.rmatch_indices(['.', ':', '|', '-', '_', '+', '/', '@', '%', ' ']);
        let ends = [name.len()].into_iter().chain(details.map(|(at, _)| at).filter(|&at| at > 0));
        let is_ditto = |name: &str| match name.as_bytes() {
            // CLAWS numbers the words of a fixed phrase: *in* II31 *front* II32 *of* II33.
            [.., b'2'..=b'9', b'1'..=b'9'] => roles.contains_key(&name[..name.len() - 2]),
            _ => false,
        };
        ends.map(|end| &name[..end]).find_map(|name| match roles.get(name) {
            None if self == Self::Claws && is_ditto(name) => Some(Is(Tag::Other)),
            role => role.copied(),
        })
    }
}

impl Role {
    /// `is_attributive` is asked only where the tag set does not say.
    #[inline(always)]
    pub fn tag(self, form: &str, is_attributive: impl FnOnce() -> bool) -> Tag {
        match self {
            Is(tag) => {
                let is_comma =
                    (tag == Tag::Punctuation) & (form.len() == 1) & form.starts_with(',');
                if is_comma { Tag::Comma } else { tag }
            }
            Adjective if is_attributive() => Tag::Attributive,
            Adjective => Tag::Predicative,
        }
    }
}

/// Reads the tags of one piece of text.
pub(crate) struct TagReader<'a> {
    set: TagSet,
    usual: Option<&'static Table>,
    unusual: HashMap<&'a str, Option<Role>>,
}

impl<'a> TagReader<'a> {
    pub fn new(set: TagSet) -> Self {
        let usual = matches!(set, TagSet::Stts | TagSet::Upos | TagSet::Penn).then(|| &*TABLE);
        Self { set, usual, unusual: HashMap::default() }
    }

    /// `short` holds the first bytes of `name`.
    #[inline(always)]
    pub fn role(&mut self, short: Short, name: impl FnOnce() -> &'a str) -> Option<Role> {
        match self.usual.and_then(|table| short.role_in(table)) {
            None if short != Short::NOTHING => self.unusual_role(name()),
            role => role,
        }
    }

    #[inline(never)]
    fn unusual_role(&mut self, name: &'a str) -> Option<Role> {
        *self.unusual.entry(name).or_insert_with(|| self.set.role(name))
    }
}

/// The first eight bytes of a label as one number, which is compared without a branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Short(pub u64);

impl Short {
    /// CoNLL's empty field.
    pub const NOTHING: Self = Self::of("_");

    pub const fn of(text: &str) -> Self {
        let (mut bytes, mut at) = ([0; 8], 0);
        while at < text.len() && at < bytes.len() {
            bytes[at] = text.as_bytes()[at];
            at += 1;
        }
        Self(u64::from_le_bytes(bytes))
    }

    pub const fn each<const N: usize>(texts: [&str; N]) -> [Self; N] {
        let (mut shorts, mut at) = ([Self(0); N], 0);
        while at < N {
            shorts[at] = Self::of(texts[at]);
            at += 1;
        }
        shorts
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

    /// As a tag of STTS, UPOS or Penn.
    pub fn role(self) -> Option<Role> {
        self.role_in(&TABLE)
    }

    #[inline(always)]
    fn role_in(self, table: &Table) -> Option<Role> {
        let mut slot = self.slot();
        while let Some((known, role)) = table[slot % SLOTS] {
            if known == self {
                return Some(role);
            }
            slot += 1;
        }
        None
    }
}

/// So roomy that a lookup nearly always ends at its first slot. A `match` would mispredict on
/// most tokens, and cost more than all the rest of reading a line.
const SLOTS: usize = 2048;
type Table = [Option<(Short, Role)>; SLOTS];
static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = [None; SLOTS];
    for (name, role) in [STTS, UPOS, PENN].into_iter().flat_map(entries) {
        let name = Short::of(name);
        let free = (name.slot()..).map(|slot| slot % SLOTS).find(|&slot| table[slot].is_none());
        table[free.expect("the table has room")] = Some((name, role));
    }
    table
});

impl Tag {
    /// Reads an STTS, UPOS or Penn tag of `form`; `None` for any other.
    pub fn parse(name: &str, form: &str, language: &Profile) -> Option<Self> {
        Short::of(name).role().map(|role| role.tag(form, || language.may_be_attributive(form)))
    }
}
