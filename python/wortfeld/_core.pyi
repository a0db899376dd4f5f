from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "MAX_WINDOW",
    "VERSION",
    "Annotator",
    "Index",
    "Job",
    "Lexicon",
    "Paragraphs",
    "average_linkage",
    "bicluster",
    "build_index",
    "checksums",
    "class_shares",
    "count_files",
    "deduplicate_index",
    "detect_language",
    "dot_rows",
    "first_bytes",
    "fit_lda",
    "fit_lsc",
    "head",
    "index_manifest",
    "mean_jaccard",
    "merge_indexes",
    "nearest_partners",
    "nearest_vectors",
    "read_table",
    "resemblances",
    "sparse_product",
    "split_line",
    "tag_pos",
]

_F32: TypeAlias = NDArray[np.float32]
_F64: TypeAlias = NDArray[np.float64]
_U32: TypeAlias = NDArray[np.uint32]
_U64: TypeAlias = NDArray[np.uint64]
_Csr: TypeAlias = tuple[NDArray[np.uintp], _U32, int]
_Merges: TypeAlias = list[tuple[list[int], int, float]]
_Lda: TypeAlias = tuple[int, float, float, int, int]
_Pairs: TypeAlias = tuple[_U32, _U32, _U64]
_Phrases: TypeAlias = Sequence[tuple[Sequence[Sequence[int]], int, int]]

MAX_WINDOW: int
VERSION: str

@final
class Job:
    def __new__(
        cls, threads: int, vectors: str, report: Callable[[int, int], None] | None
    ) -> Job: ...

@final
class Lexicon:
    def __new__(cls, dictionary: bytes) -> Lexicon: ...

@final
class Annotator:
    def __new__(
        cls,
        language: str,
        lexicon: Lexicon | None,
        foreign: Lexicon | None,
        tagger: str | None,
        modernise: bool,
        mappings: dict[str, str],
    ) -> Annotator: ...
    def is_old(self, text: str) -> bool: ...
    def normalise(self, words: Sequence[str], old: bool) -> list[str]: ...
    def lemma(self, form: str) -> str | None: ...
    def tokenize(self, paragraph: str) -> list[list[str]]: ...

@final
class Paragraphs:
    def __new__(cls, source: str) -> Paragraphs: ...
    def next_batch(self) -> list[str] | None: ...

@final
class Index:
    def __new__(cls, job: Job, folder: Path) -> Index: ...
    def vocabulary(self) -> tuple[NDArray[np.uint8], _U64, _U32]: ...
    def tokens(self, start: int, most: int) -> _U32: ...
    def repeated_words(self, job: Job) -> int: ...
    def respellings(self, annotator: Annotator) -> list[tuple[str, str, int]]: ...
    def lemmas(self, words: _U32) -> list[str]: ...
    def find_types(
        self, job: Job, texts: Sequence[str]
    ) -> list[list[tuple[int, str, str, int]]]: ...
    def count_pairs(self, job: Job, relation: str, share: tuple[int, int]) -> _Pairs: ...
    def count_windows(
        self,
        job: Job,
        window: tuple[Sequence[int], bool, bool],
        features: _U32,
        targets: tuple[_U32, _Phrases, int],
        share: tuple[int, int],
    ) -> tuple[tuple[_F64, _U32, NDArray[Any]], _U64, _U64]: ...
    def examples(
        self, job: Job, wanted: _Phrases, limit: int
    ) -> list[list[tuple[str, list[str], int, int]]]: ...

def checksums(job: Job, files: str) -> list[int]: ...
def head(file: str) -> str: ...
def first_bytes(file: str, most: int) -> bytes: ...
def tag_pos(name: str, tag_set: str) -> int | None: ...
def resemblances(forms: Sequence[str], lemmas: Sequence[str]) -> tuple[int, int]: ...
def detect_language(text: str) -> tuple[str, str, bool] | None: ...
def split_line(line: str, delimiter: str) -> list[str]: ...
def read_table(
    job: Job, file: str, delimiter: str, first_line: int, width: int
) -> tuple[list[tuple[list[str], _U32]], _U64]: ...
def build_index(
    job: Job, sources: str, annotator: Annotator, settings: str, folder: Path
) -> None: ...
def merge_indexes(job: Job, indexes: Sequence[Path], folder: Path) -> None: ...
def deduplicate_index(job: Job, index: Path, folder: Path) -> None: ...
def index_manifest(folder: Path) -> str: ...
def count_files(
    job: Job, sources: str, annotator: Annotator, relation: str
) -> tuple[list[str], _Pairs, int]: ...
def nearest_partners(
    job: Job, rows: _Csr, queries: _Csr | None, partners: int, min_shared: int
) -> tuple[NDArray[np.int64], _F32]: ...
def mean_jaccard(job: Job, rows: _Csr, runs: Sequence[tuple[int, int]]) -> list[float]: ...
def bicluster(
    job: Job,
    pairs: _Csr,
    merging: tuple[int, float],
    limits: tuple[int | None, float | None],
    topics: tuple[_Lda, int | None] | None,
) -> tuple[_Merges, _Merges, int, str]: ...
def fit_lda(job: Job, pattern: _Csr, counts: _U32, settings: _Lda) -> tuple[_F32, _F32, float]: ...
def fit_lsc(
    job: Job, pattern: _Csr, weights: _F64, settings: tuple[int, int, float, int, int]
) -> tuple[list[_F32], list[float], bool]: ...
def class_shares(job: Job, pattern: _Csr, weights: _F64, columns: _F32, prior: float) -> _F32: ...
def dot_rows(job: Job, left: _F32, right: _F32) -> _F32: ...
def sparse_product(job: Job, pattern: _Csr, values: _F32, right: _F32) -> _F32: ...
def nearest_vectors(job: Job, vectors: _F32, queries: _F32, count: int) -> tuple[_U32, _F32]: ...
def average_linkage(job: Job, vectors: _F32, weights: _F32) -> _Merges: ...
