//! `wortfeld._core`. Each function converts its arguments, makes one call, and converts the
//! result. A long call runs as a [`job::Job`], without the GIL. The signatures are in
//! `python/wortfeld/_core.pyi`.

mod building;
mod convert;
mod corpus;
mod job;
mod kept;
mod lines;
mod manifest;
mod models;
mod shapes;
mod text;
mod vectors;

/// The system's allocator hands large buffers back at once, and pays for every page again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::building::{
        build_shard, count_files, deduplicate_index, is_sound_shard, merge_indexes,
        select_documents,
    };
    #[pymodule_export]
    use crate::corpus::PyIndex;
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::kept::crc32_from;
    #[pymodule_export]
    use crate::lines::{Cells, tabbed_lines};
    #[pymodule_export]
    use crate::manifest::{Document, Manifest, SourceEntry};
    #[pymodule_export]
    use crate::models::{bicluster, fit_lda, fit_lsc, mean_jaccard, nearest_partners};
    #[pymodule_export]
    use crate::text::{
        Paragraphs, PyAnnotator, PyLexicon, PyVocabulary, checksums, detect_language, first_bytes,
        head, language_name, packed_lexicon, packed_tagger, packed_vocabulary, profiles, ranks,
        read_table, resemblances, split_line, tag_pos, tokenize, unpack,
    };
    #[pymodule_export]
    use crate::vectors::{
        PyDense, Sparse, average_linkage, compress, dot_rows, find_senses, mix_classes,
        nearest_vectors,
    };

    #[pymodule_export]
    const INDEX_FILES: [&str; 7] = wortfeld::index::FILES;
    #[pymodule_export]
    const MAX_WINDOW: usize = wortfeld::count::MAX_WINDOW;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
