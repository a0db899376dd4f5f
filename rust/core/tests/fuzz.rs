//! No input may panic a parser. Inputs are strung together from each format's own pieces, which
//! reaches far deeper than random bytes do.

mod common;

use common::{RUNTIMES, annotator, cases, indexed, source};
use proptest::prelude::*;
use wortfeld::annotate::{Lexicon, tokenize};
use wortfeld::count::Relation;
use wortfeld::index::Share;
use wortfeld::read::{Columns, ConllColumns, Conversion, Format, Layer, Ngrams, table};
use wortfeld::{Profile, TagSet};

const ANYWHERE: &[&str] = &[
    "\n", "\n\n", "\r", "\t", " ", "ä", "ß", "ss", "İ", "ſ", "Thür", "u\u{308}", "\u{ad}",
    "\u{feff}", "𝔄", ".", "-", "'", "\"", "|", "_", "¬", "-n", "#", "<", ">", "1", "s", "t", "n",
    "A", ",", ";", "%", "+", "&#9;", "&amp;", "Rath",
];
const CONLL: &[&str] = &[
    "\n1\talte\talt\tADJ\tADJA\t_\t2\tamod\t_\t_",
    "\n2\tTür\t|\tNOUN\tNN\t_\t0\troot\t_\t_",
    "\n3\tauf\t_\tADP\tPTKVZ\t_\t3\tcompound:prt\t_\t_",
    "\n4\tauf\t\t_\tPTKVZ\t_\t_\t_\t_\t_",
    "\n5\t\t\t_\tADJA\t_\t4294967295\tamod\t_\t_",
    "\n6\thört\thören\t_\tVVFIN\t_\t_\t_\t_\t_",
    "\n# newpar",
    "\n# newdoc id = ",
    "\n# meta::a=",
];
const VERTICAL: &[&str] = &[
    "\nalte\tADJA\talt",
    "\nTür\tNN\t<unknown>",
    "\n\tNN\t",
    "\n</s>\t$.\t</s>",
    "\n<s>",
    "\n</p>",
    "\n<text a=",
    "\nhört\tVVFIN\t",
    "\nauf\tPTKVZ\tauf",
];
const NGRAMS: &[&str] = &[
    "\nrote Rose",
    "\ndie rote Rose",
    "\nrote_ADJ Rose_NOUN",
    "\t1990",
    "\t1990,3,2",
    "\t18446744073709551615",
];
const WIKI: &[&str] = &[
    "{{", "}}", "[[", "]]", "{|", "|}", "[http", "]", "''", "__", "NOTOC", "Datei:", "==", "*",
    "&lt;ref", "&gt;", "&lt;/ref", "&lt;!--", "--&gt;", "&lt;br/", "&amp;#0;", "&amp;", "&lt;",
    "</text>", "</page>", "<page>",
];

const PUBLISHED: &[&str] = &[
    "<p>",
    "</p>",
    "<p>a</p>",
    "<lb/>",
    "<lb break='no'/>",
    "<choice>",
    "</choice>",
    "<sic>a b</sic>",
    "<corr>ü-</corr>",
    "<choice><sic>a<lb/>b </sic><corr>-<lb/>c</corr></choice>",
    "<note>",
    "</note>",
    "<w lemma='a' pos='NN'>",
    "</w>",
    "<gap/>",
    "&#0;",
    "{\"text\":\"a\\n\\nb\\u001e\"}\n",
    "text,id\n",
    "\"\"",
    "\u{1e}",
    "\u{15}",
    "*** START OF PROJECT GUTENBERG\n",
];

fn text_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![prop::sample::select(pieces), prop::sample::select(ANYWHERE)];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// Whatever is indexed must open again and be countable, and give the pairs of the file itself.
fn read_every_way(text: &str, format: Format, skip_bad_lines: bool) {
    let (folder, runtime) = (tempfile::tempdir().unwrap(), &RUNTIMES[0]);
    let corpus = source(folder.path(), text.as_bytes(), format, skip_bad_lines);
    let index = indexed(corpus.clone(), folder.path(), runtime);
    assert!(!matches!(index, Err(wortfeld::Error::Index { .. })));
    for relation in [Relation::Adjacent, Relation::Stacked, Relation::Amod] {
        let direct = relation.count_files(std::slice::from_ref(&corpus), &annotator(), runtime);
        if let (Ok(index), Ok(direct)) = (&index, direct) {
            let total = |pairs: &[(u32, u32, u64)]| pairs.iter().map(|pair| pair.2).sum::<u64>();
            assert_eq!(
                total(&relation.count_index(index, Share::WHOLE, runtime).unwrap()),
                total(&direct.counts)
            );
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn conll(text in text_of(CONLL), is_plus: bool, skip: bool) {
        read_every_way(&text, if is_plus { Format::Conll(ConllColumns { width: (8, 12), id: None, tag_set: TagSet::Claws, ..ConllColumns::CONLLU }) } else { Format::Conllu }, skip);
    }

    #[test]
    fn vertical(text in text_of(VERTICAL), marks_sentences: bool, skip: bool) {
        read_every_way(&text, Format::Vertical(Columns { form: 0, tag: Some(1), tag_set: TagSet::Stts, lemma: Some(2), marks_sentences }), skip);
    }

    #[test]
    fn ngrams(text in text_of(NGRAMS), skip: bool) {
        read_every_way(&text, Format::Ngrams(Ngrams { layer: Layer::Any, years: (0, 9999) }), skip);
    }

    #[test]
    fn untagged_text_yields_single_lines(markup in text_of(WIKI), layout in 0..5usize) {
        let (folder, page) = (tempfile::tempdir().unwrap(), format!("<page><text>{markup}</text></page>"));
        let format = [Format::Wiki, Format::Wrapped, Format::DoubleSpaced, Format::Marked, Format::Numbered][layout].clone();
        for (batch, _) in source(folder.path(), page.as_bytes(), format, false).paragraphs().unwrap().map_while(Result::ok) {
            prop_assert!(batch.iter().all(|paragraph| !paragraph.contains(['\n', '\0'])));
        }
    }

    #[test]
    fn converters(text in text_of(PUBLISHED), kind in 0..5usize) {
        let (folder, column) = (tempfile::tempdir().unwrap(), || "text".to_owned());
        let conversion = [Conversion::Tei, Conversion::TeiTokens, Conversion::Json { text: column() }, Conversion::Delimited { text: column(), delimiter: ',' }, Conversion::Gutenberg][kind].clone();
        let text = if kind < 2 { format!("<TEI><text>{text}</text></TEI>") } else { text };
        let mut corpus = source(folder.path(), text.as_bytes(), Format::Documents, true);
        corpus.file.conversion = Some(conversion);
        for (batch, _) in corpus.paragraphs().unwrap().map_while(Result::ok) {
            prop_assert!(batch.iter().all(|paragraph| !paragraph.contains(['\n', '\0'])));
        }
    }

    #[test]
    fn tokens_keep_every_letter(text in text_of(&["z.B.", "3. ", "n't", "'s", "Ein- "]), german: bool) {
        let mut joined = String::new();
        let collect = |tokens: &[&str]| {
            assert!(tokens.iter().all(|token| !token.is_empty()));
            joined.extend(tokens.iter().copied());
            Ok(())
        };
        tokenize(&text, Profile::of(if german { "de" } else { "en" }), collect).unwrap();
        prop_assert_eq!(joined, text.replace(|c: char| c.is_whitespace() || c == '\u{feff}', ""));
    }

    #[test]
    fn respelling_is_done_once(word in text_of(&["th", "Th", "naß", "Ue", "c", "ir", "ür"])) {
        let annotator = annotator();
        let modern = annotator.normalise(&word);
        prop_assert_eq!(annotator.normalise(&modern), &*modern);
    }

    #[test]
    fn quoted_cells_come_back(cells in prop::collection::vec(text_of(&["\"\"", "a"]), 1..4), delimiter in prop::sample::select(&[',', ';', '\t'][..])) {
        let cells: Vec<_> = cells.iter().map(|cell| cell.replace(['\t', '\n', '\r'], " ")).collect();
        let quoted: Vec<_> = cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
        let line = quoted.join(&delimiter.to_string());
        prop_assert!(table::split_line(&line, delimiter).eq(cells.iter().map(|cell| cell.trim())));
        prop_assert!(table::split_line(&cells.concat(), delimiter).count() >= 1);
    }

    #[test]
    fn a_lexicon_is_read_or_refused(bytes in prop::collection::vec(prop_oneof![0..5u8, 253..=255u8, Just(b'a')], 0..30)) {
        if let Ok(lexicon) = Lexicon::unpack(&bytes) {
            lexicon.lemma("Haus");
        }
        if let Err(error) = Lexicon::from_simplemma(&[b"SMFC1\0", &bytes[..]].concat()) {
            prop_assert!(error.to_string().contains("reinstall"));
        }
    }
}

#[test]
fn a_particle_attached_to_a_noun_leaves_it_a_noun() {
    let lines = [
        "1\talte\talt\t_\tADJA\t_\t2\tamod",
        "2\tTür\tTür\t_\tNN\t_\t0\troot",
        "3\tauf\tauf\t_\tPTKVZ\t_\t2\tsvp",
    ];
    read_every_way(&lines.map(|line| format!("{line}\t_\t_\n")).concat(), Format::Conllu, false);
}
