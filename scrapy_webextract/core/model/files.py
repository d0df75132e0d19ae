"""The shipped model's file: a zip of a manifest and plain arrays. Nothing is pickled."""

import io
import json
import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Final

import numpy as np

from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.lexicon import Lexicon
from scrapy_webextract.core.features.prelabels import LABELS
from scrapy_webextract.core.features.spelling import Spelling
from scrapy_webextract.core.model.crf import Crf
from scrapy_webextract.core.model.trees import ARRAYS, Trees
from scrapy_webextract.core.text.words import DATA

FORMAT_VERSION: Final = 2
SHIPPED: Final = DATA / "shipped.model"
_LARGEST: Final = 500_000_000  # bytes, unpacked
_DAMAGE: Final = (
    zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, LookupError, TypeError, AttributeError,
    ValueError, OverflowError, lzma.LZMAError,
)  # fmt: skip


class ModelError(ValueError):
    """A model file cannot be used; the message names it."""


class Model:
    def __init__(self, lexicon: Lexicon, crf: Crf, trees: dict[str, Trees], block_features: list[str]) -> None:
        self.lexicon = lexicon
        self.crf = crf
        self.trees = trees
        self.block_features = block_features  # the names of the columns that the trees were trained on

    def check_features(self, names: list[str]) -> None:
        if self.block_features and names != self.block_features:
            differing = sorted(set(names) ^ set(self.block_features))[:5] or ["their order"]
            raise ModelError(f"The model was trained on other features ({', '.join(differing)}): train it again.")

    def save(self, path: Path) -> None:
        manifest = {
            "version": FORMAT_VERSION,
            "labels": LABELS,
            "block features": self.block_features,
            "attributes": self.crf.names,
            "trees": {name: trees.names for name, trees in self.trees.items()},
            "words": " ".join(self.lexicon.entries),
            "leanings": self.lexicon.leanings,
        }
        arrays = {f"{name}/{array}": getattr(trees, array) for name, trees in self.trees.items() for array in ARRAYS}
        arrays |= {f"{name}/columns": trees.columns.astype(np.int16) for name, trees in self.trees.items()}
        arrays |= {"weights": self.crf.weights, "transitions": self.crf.transitions}
        arrays["entries"] = np.array(list(self.lexicon.entries.values()), np.int32)
        arrays["spelling"] = self.lexicon.spelling.weights
        write_archive(path, manifest, arrays, zipfile.ZIP_STORED)  # which loads faster


@lru_cache(maxsize=8)
def load_model(file: Path = SHIPPED) -> Model:
    with open_archive(file) as (manifest, archive):
        if manifest["version"] != FORMAT_VERSION or tuple(manifest["labels"]) != LABELS:
            raise ModelError(f"The model {file} is of another release")
        entries = dict(zip(manifest["words"].split(), read_array(archive, "entries").tolist(), strict=True))
        crf = Crf(manifest["attributes"], read_array(archive, "weights"), read_array(archive, "transitions"))
        trees = {
            name: Trees(names, *[read_array(archive, f"{name}/{array}") for array in ARRAYS])
            for name, names in manifest["trees"].items()
        }
        lexicon = Lexicon(entries, manifest["leanings"], Spelling(read_array(archive, "spelling")))
        return Model(lexicon, crf, trees, manifest["block features"])


def write_archive(path: Path, manifest: dict[str, Any], arrays: dict[str, Column], compression: int) -> None:
    members = {"manifest.json": json.dumps(manifest, ensure_ascii=False).encode(errors="replace")}
    for name, array in arrays.items():
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, compression)


@contextmanager
def open_archive(file: Path) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """Its manifest and its members. Whatever goes wrong while they are read becomes a ModelError."""
    try:
        with zipfile.ZipFile(file) as archive:
            if sum([member.file_size for member in archive.infolist()]) > _LARGEST:
                raise ModelError(f"The model {file} unpacks to more than the limit of {_LARGEST:,} bytes")
            yield json.loads(archive.read("manifest.json")), archive
    except ModelError:
        raise
    except OSError as error:
        raise ModelError(f"The model {file} cannot be read: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise ModelError(f"The model {file} is damaged, or is no model file") from error


def read_array(archive: zipfile.ZipFile, name: str) -> Column:
    array: Column = np.load(io.BytesIO(archive.read(f"{name}.npy")))
    return array
