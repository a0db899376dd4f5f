"""Python objects in files that open at once, since their arrays are mapped instead of read.

Opening one runs code, so they are only for what Wortfeld itself keeps in a private folder.
"""

import functools
import mmap
import pickle
import struct
import zlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from wortfeld import _core
from wortfeld.base.postponed import np
from wortfeld.io.outputs import replacing

_HEADER = struct.Struct("<QII")
"""The length of the description, its checksum, and that of the arrays."""
_ALIGNMENT = 64


class DamagedSnapshot(OSError):
    pass


class Postponed(Mapping[str, Any]):
    """A large dict in a snapshot, which is read only when it is used."""

    def __init__(self, content: Mapping[str, Any]) -> None:
        self._packed = np.frombuffer(pickle.dumps(dict(content)), np.uint8)

    @functools.cached_property
    def _content(self) -> dict[str, Any]:
        return pickle.loads(self._packed.data)

    def __getitem__(self, key: str) -> Any:
        return self._content[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._content)

    def __len__(self) -> int:
        return len(self._content)


def save(value: Any, path: Path) -> None:
    buffers: list[pickle.PickleBuffer] = []
    objects = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    arrays = [buffer.raw() for buffer in buffers]
    description = pickle.dumps(([len(array) for array in arrays], objects))
    with replacing(path) as file:
        file.write(bytes(_HEADER.size) + description)
        checksum = 0
        for array in arrays:
            for piece in (bytes(-file.tell() % _ALIGNMENT), array):
                file.write(piece)
                checksum = zlib.crc32(piece, checksum)
        file.seek(0)
        file.write(_HEADER.pack(len(description), zlib.crc32(description), checksum))


def load(path: Path) -> Any:
    with path.open("rb") as file:
        if len(header := file.read(_HEADER.size)) < _HEADER.size:
            raise DamagedSnapshot
        mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    length, of_description, of_arrays = _HEADER.unpack(header)
    description = mapped[_HEADER.size : (end := _HEADER.size + length)]
    if not length or zlib.crc32(description) != of_description:
        raise DamagedSnapshot
    with ThreadPoolExecutor(1) as beside:
        checksum = beside.submit(_core.crc32_from, path, end)
        sizes, objects = pickle.loads(description)
        arrays = []
        for size in sizes:
            end += -end % _ALIGNMENT + size
            arrays.append(mapped[end - size : end])
        if end != len(mapped):
            raise DamagedSnapshot
        value = pickle.loads(objects, buffers=arrays)
    if checksum.result() != of_arrays:
        raise DamagedSnapshot
    return value
