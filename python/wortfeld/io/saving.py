"""The archive that models are saved in."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from wortfeld import _core
from wortfeld.base.arrays import Array
from wortfeld.base.errors import InputError
from wortfeld.io.outputs import replacing, require_output
from wortfeld.io.paths import MODEL_MANIFEST, StrPath, is_model

_NEWEST_VERSION = 2


def save_model(
    path: StrPath,
    kind: str,
    facts: Mapping[str, Any],
    arrays: Mapping[str, Array],
    version: int = 1,
) -> None:
    """Write a ZIP archive of one JSON file and NumPy arrays. Equal models give equal bytes."""
    require_output(path, "model")
    manifest = {"kind": kind, "version": version, "wortfeld": _core.VERSION, **facts}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        text = orjson.dumps(manifest, option=orjson.OPT_SERIALIZE_NUMPY)
        archive.writestr(
            zipfile.ZipInfo(MODEL_MANIFEST), text, zipfile.ZIP_DEFLATED, compresslevel=1
        )
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


@contextmanager
def opened_model(path: StrPath, kind: str) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """A model's facts and arrays. Whatever fails on them inside the block counts as damage."""
    Path(path).stat()
    if not is_model(path):
        raise InputError(f"{path} is not a Wortfeld model; make one with `wortfeld {kind}`")
    try:
        with zipfile.ZipFile(path) as archive:
            facts = orjson.loads(archive.read(MODEL_MANIFEST))
            if facts["version"] > _NEWEST_VERSION:
                raise _Refused(f"has format {facts['version']}, from a newer Wortfeld; upgrade")
            if facts["kind"] != kind:
                raise _Refused(
                    f"is a model of `wortfeld {facts['kind']}`, not of `wortfeld {kind}`"
                )
            # Unlike a stream, `read` checks an entry before any of it is used.
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
                for name in archive.namelist()[1:]
            }
        yield facts, arrays
    except _Refused as refusal:
        raise InputError(f"{path} {refusal}") from None
    except _DAMAGE as error:
        raise InputError(f"{path}: this model is damaged; make it again") from error


def saved_words(value: Any) -> list[str]:
    if not (isinstance(value, list) and set(map(type, value)) <= {str}):
        raise TypeError("these are no words")
    return value


def saved_numbers(array: Array, kind: str, dimensions: int = 1) -> Array:
    """`kind` is NumPy's letter: `f` or `i`."""
    if array.dtype.kind != kind or array.ndim != dimensions or not np.isfinite(array).all():
        raise TypeError("these are not the numbers that were saved")
    return array


class _Refused(Exception):
    pass


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)
