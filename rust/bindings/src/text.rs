//! Files, tables and words.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use wortfeld::annotate::splitting::{Request, Split, Splitter};
use wortfeld::annotate::{self, Annotator, Era, Lexicon, TaggerModel, Vocabulary};
use wortfeld::read::{Source, TextFile, table};
use wortfeld::{Profile, TagSet};

use crate::convert::{Array, Data, from_json, from_name, raise, to_vec};
use crate::job::Job;

#[pyfunction]
pub fn head(py: Python, file: Data) -> PyResult<String> {
    let file: TextFile = file.read()?;
    py.detach(|| file.head()).map_err(raise)
}

#[pyfunction]
pub fn checksums(py: Python, job: &Job, files: Data) -> PyResult<Vec<u32>> {
    let files: Vec<TextFile> = files.read()?;
    job.run(py, |runtime| TextFile::checksums(&files, runtime))
}

#[pyfunction]
pub fn first_bytes<'py>(py: Python<'py>, file: Data, most: u64) -> PyResult<Bound<'py, PyBytes>> {
    let file: TextFile = file.read()?;
    Ok(PyBytes::new(py, &py.detach(|| file.bytes(most)).map_err(raise)?))
}

#[pyfunction]
pub fn unpack(py: Python, job: &Job, file: Data, path: PathBuf, most: u64) -> PyResult<bool> {
    let file: TextFile = file.read()?;
    job.run(py, |runtime| file.unpack(&path, most, runtime))
}

/// The part of speech, if the tag is of this set.
#[pyfunction]
pub fn tag_pos(name: &str, tag_set: &str) -> PyResult<Option<u8>> {
    Ok(from_name::<TagSet>(tag_set)?.tag(name).map(|tag| tag.pos() as u8))
}

/// Of the lemmas that can be judged, how many resemble their forms, and how many do not.
#[pyfunction]
pub fn resemblances(forms: Vec<String>, lemmas: Vec<String>) -> (usize, usize) {
    let judged =
        forms.iter().zip(&lemmas).filter_map(|(form, lemma)| annotate::resembles(form, lemma));
    let (alike, unlike): (Vec<_>, Vec<_>) = judged.partition(|&is_alike| is_alike);
    (alike.len(), unlike.len())
}

/// The shortest ISO 639 code of the likeliest language, and whether it is clearly that.
#[pyfunction]
pub fn detect_language(text: &str) -> Option<(&'static str, bool)> {
    let found = whatlang::detect(text)?;
    let short = isolang::Language::from_639_3(found.lang().code()).and_then(|lang| lang.to_639_1());
    Some((short.unwrap_or(found.lang().code()), found.is_reliable()))
}

#[pyfunction]
pub fn language_name(code: &str) -> Option<&'static str> {
    isolang::Language::from_639_1(code)
        .or(isolang::Language::from_639_3(code))
        .map(|lang| lang.to_name())
}

/// As dicts: first the profile of any other language, then those that have a file.
#[pyfunction]
pub fn profiles(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    let all: Vec<_> = [Profile::of("")].into_iter().chain(Profile::all()).collect();
    Ok(pythonize::pythonize(py, &all)?)
}

#[pyfunction]
pub fn tokenize<'a>(text: &'a str, language: &str) -> PyResult<Vec<&'a str>> {
    let mut tokens = Vec::new();
    let add = |sentence: &[&'a str]| {
        tokens.extend(sentence);
        Ok(())
    };
    annotate::tokenize(text, Profile::of(language), add).map_err(raise)?;
    Ok(tokens)
}

/// Each word's place in the alphabetical list of the distinct ones.
#[pyfunction]
pub fn ranks<'py>(
    py: Python<'py>,
    job: &Job,
    words: Vec<PyBackedStr>,
) -> PyResult<Array<'py, u32>> {
    Ok(job.run(py, |runtime| Ok(wortfeld::ranks(&words, runtime)))?.into_pyarray(py))
}

#[pyfunction]
pub fn split_line(line: &str, delimiter: char) -> Vec<String> {
    table::split_line(line, delimiter).map(String::from).collect()
}

type Columns<'py> = Vec<(Vec<String>, Array<'py, u32>)>;

#[pyfunction]
pub fn read_table<'py>(
    py: Python<'py>,
    job: &Job,
    file: Data,
    delimiter: char,
    first_line: u64,
    width: usize,
) -> PyResult<(Columns<'py>, Array<'py, u64>)> {
    let (file, layout) = (file.read()?, table::Layout { delimiter, first_line, width });
    let (columns, lines) = job.run(py, |runtime| layout.read(&file, runtime))?;
    let columns = columns.into_iter().map(|column| (column.cells, column.codes.into_pyarray(py)));
    Ok((columns.collect(), lines.into_pyarray(py)))
}

type Batches = Box<dyn Iterator<Item = wortfeld::Result<(Vec<String>, u64)>> + Send>;

#[pyclass(frozen, module = "wortfeld._core")]
pub struct Paragraphs(Mutex<Batches>);

#[pymethods]
impl Paragraphs {
    #[new]
    fn new(source: Data) -> PyResult<Self> {
        Ok(Self(Mutex::new(Box::new(source.read::<Source>()?.paragraphs().map_err(raise)?))))
    }

    fn next_batch(&self, py: Python) -> PyResult<Option<(Vec<String>, u64)>> {
        py.detach(|| self.0.lock().expect("no reader panics").next()).transpose().map_err(raise)
    }
}

/// From a dictionary of simplemma.
#[pyfunction]
pub fn packed_lexicon(py: Python, dictionary: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| Lexicon::from_simplemma(dictionary).map(|lexicon| lexicon.pack())).map_err(raise)
}

#[pyfunction]
pub fn packed_vocabulary(py: Python, table: &str, language: &str) -> PyResult<Vec<u8>> {
    py.detach(|| Vocabulary::parse(table, Profile::of(language)).map(|words| words.pack()))
        .map_err(raise)
}

#[pyfunction]
pub fn packed_tagger(json: &str, tag_trigrams: PyReadonlyArray1<f32>) -> PyResult<Vec<u8>> {
    from_json::<TaggerModel>(json)?.with_tag_trigrams(to_vec(&tag_trigrams)).pack().map_err(raise)
}

/// What one of the three above has packed, without a copy.
fn packed_bytes(packed: &PyBuffer<u8>) -> PyResult<&[u8]> {
    let bytes =
        packed.as_slice_ptr().ok_or_else(|| PyValueError::new_err("the buffer has gaps"))?;
    // SAFETY: the buffer lives as long as the slice. Nothing writes to it, since it is `bytes` or a
    // file of the cache, which is only ever replaced whole.
    Ok(unsafe { bytes.as_ref() })
}

#[pyclass(frozen, name = "Lexicon", module = "wortfeld._core")]
pub struct PyLexicon(Arc<Lexicon>);

#[pymethods]
impl PyLexicon {
    #[new]
    fn new(py: Python, packed: PyBuffer<u8>) -> PyResult<Self> {
        let bytes = packed_bytes(&packed)?;
        Ok(Self(py.detach(|| Lexicon::unpack(bytes)).map_err(raise)?.into()))
    }
}

#[pyclass(frozen, name = "Vocabulary", module = "wortfeld._core")]
pub struct PyVocabulary(Arc<Vocabulary>);

#[pymethods]
impl PyVocabulary {
    #[new]
    fn new(py: Python, packed: PyBuffer<u8>) -> PyResult<Self> {
        let bytes = packed_bytes(&packed)?;
        Ok(Self(py.detach(|| Vocabulary::unpack(bytes)).map_err(raise)?.into()))
    }
}

/// `wortfeld.languages.spelling.Knowledge`
#[derive(FromPyObject)]
struct Knowledge<'py> {
    lexicon: Option<PyRef<'py, PyLexicon>>,
    foreign: Option<PyRef<'py, PyLexicon>>,
    vocabulary: Option<PyRef<'py, PyVocabulary>>,
    tagger: Option<PyBuffer<u8>>,
}

/// The expression, its part of speech, its modifier and its head.
type PyRequest = (String, Option<String>, Option<String>, Option<String>);
type PySplit = (u8, u8, Option<String>, Option<String>, f64);

#[pyclass(frozen, name = "Annotator", module = "wortfeld._core")]
pub struct PyAnnotator(pub Annotator);

#[pymethods]
impl PyAnnotator {
    #[new]
    fn new(
        py: Python,
        language: &str,
        knowledge: Knowledge,
        modernise: bool,
        mappings: HashMap<String, String>,
        lemmas: Data,
    ) -> PyResult<Self> {
        let shared =
            |lexicon: Option<PyRef<PyLexicon>>| lexicon.map(|l| l.0.clone()).unwrap_or_default();
        let annotator = Annotator::new(Profile::of(language), shared(knowledge.lexicon))
            .with_foreign_words(shared(knowledge.foreign))
            .with_vocabulary(knowledge.vocabulary.map(|words| words.0.clone()).unwrap_or_default())
            .with_spelling(modernise, mappings)
            .with_lemmas(lemmas.read::<Vec<_>>()?);
        match knowledge.tagger.as_ref().map(packed_bytes).transpose()? {
            Some(bytes) => {
                py.detach(|| annotator.with_packed_tagger(bytes)).map(Self).map_err(raise)
            }
            None => Ok(Self(annotator)),
        }
    }

    /// Whether the text is spelled as before 1901.
    fn is_old(&self, text: &str) -> bool {
        self.0.era(text) == Era::Old
    }

    /// With the words mended that a margin has broken.
    fn rejoined(&self, text: &str) -> String {
        self.0.rejoined(text).into()
    }

    fn normalise(&self, py: Python, words: Vec<String>, old: bool) -> Vec<String> {
        let era = if old { Era::Old } else { Era::Unknown };
        py.detach(|| words.iter().map(|word| self.0.normalise_in(word, era).into()).collect())
    }

    /// A row for each request: part of speech, verdict, modifier, head and confidence.
    fn split(
        &self,
        py: Python,
        job: &Job,
        requests: Vec<PyRequest>,
        vocabulary: Option<&PyVocabulary>,
    ) -> PyResult<Vec<PySplit>> {
        let request = |(expression, pos, modifier, head): PyRequest| {
            Ok(Request {
                expression,
                pos: pos.as_deref().map(from_name).transpose()?,
                given: (modifier, head),
            })
        };
        let requests = requests.into_iter().map(request).collect::<PyResult<Vec<_>>>()?;
        let splitter = Splitter::new(&self.0);
        let splitter = vocabulary.map_or(splitter, |words| splitter.with_vocabulary(&words.0));
        let row = |split: Split| {
            let (modifier, head) = split.parts.unzip();
            (split.pos as u8, split.verdict as u8, modifier, head, split.confidence)
        };
        Ok(job
            .run(py, |runtime| splitter.split_all(&requests, runtime))?
            .into_iter()
            .map(row)
            .collect())
    }

    fn recased(&self, word: &str) -> String {
        self.0.recased(word)
    }

    fn is_plural(&self, word: &str) -> bool {
        self.0.is_plural(word)
    }

    fn is_lemma(&self, word: &str) -> bool {
        self.0.is_lemma(word)
    }

    fn lemma(&self, form: &str) -> Option<&str> {
        self.0.lexicon().lemma(form)
    }

    fn tokenize<'a>(&self, paragraph: &'a str) -> PyResult<Vec<Vec<&'a str>>> {
        let mut sentences = Vec::new();
        let collect = |tokens: &[&'a str]| {
            sentences.push(tokens.to_vec());
            Ok(())
        };
        annotate::tokenize(paragraph, self.0.language(), collect).map_err(raise)?;
        Ok(sentences)
    }
}
