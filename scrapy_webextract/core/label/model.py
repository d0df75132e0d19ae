"""The model file: a zip of a manifest, CRFs in crfsuite's format and trees as plain arrays. Nothing is pickled."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from scrapy_webextract.core.label.crf import Crf
from scrapy_webextract.core.label.lexicon import Lexicon
from scrapy_webextract.core.label.trees import Trees
from scrapy_webextract.core.text.words import DATA

FORMAT_VERSION = 1
SHIPPED = DATA / "shipped.model"
_ARRAYS = ("columns", "thresholds", "tests", "ruled_out", "leaves")
_LARGEST = 500_000_000  # bytes, unpacked


class ModelError(ValueError):
    """A model file cannot be used; the message names it."""


@dataclass
class Lesson:
    """What a user taught about pages of one template."""

    template: frozenset[str]
    fields: list[str]  # those that its labels decide
    crf: Crf


@dataclass
class Model:
    crf: Crf
    lexicon: Lexicon
    trees: dict[str, Trees] = field(default_factory=dict)
    lessons: list[Lesson] = field(default_factory=list)

    def save(self, path: Path) -> None:
        manifest = {
            "version": FORMAT_VERSION,
            "lexicon": self.lexicon.entries,
            "leanings": self.lexicon.leanings,
            "trees": {name: trees.names for name, trees in self.trees.items()},
            "lessons": [{"template": sorted(one.template), "fields": one.fields} for one in self.lessons],
        }
        members = {"manifest.json": json.dumps(manifest).encode(), "blocks.crfsuite": self.crf.weights}
        members |= {f"lesson-{number}.crfsuite": one.crf.weights for number, one in enumerate(self.lessons)}
        for name, trees in self.trees.items():
            for array in _ARRAYS:
                np.save(buffer := io.BytesIO(), getattr(trees, array), allow_pickle=False)
                members[f"{name}/{array}.npy"] = buffer.getvalue()
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def load_model(path: str | None = None) -> Model:
    """The model in a file, or the shipped one. It is read again only when the file has changed."""
    file = Path(path) if path else SHIPPED
    try:
        return _read(file, file.stat().st_mtime_ns)
    except OSError as error:
        raise ModelError(f"The model {file} cannot be read: {error.strerror or error}") from error


@lru_cache(maxsize=8)
def _read(file: Path, _changed: int) -> Model:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                raise ModelError(f"The model {file} unpacks to more than the limit of {_LARGEST:,} bytes")
            manifest = json.loads(archive.read("manifest.json"))
            if (version := manifest["version"]) != FORMAT_VERSION:
                raise ModelError(
                    f"The model {file} has format version {version}; this release reads version {FORMAT_VERSION}"
                )
            trees = {
                name: Trees(names, *(np.load(io.BytesIO(archive.read(f"{name}/{array}.npy"))) for array in _ARRAYS))
                for name, names in manifest["trees"].items()
            }
            lessons = [
                Lesson(frozenset(one["template"]), one["fields"], Crf(archive.read(f"lesson-{number}.crfsuite")))
                for number, one in enumerate(manifest["lessons"])
            ]
            lexicon = Lexicon(manifest["lexicon"], manifest["leanings"])
            return Model(Crf(archive.read("blocks.crfsuite")), lexicon, trees, lessons)
    except ModelError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        LookupError,
        TypeError,
        AttributeError,
        ValueError,
    ) as error:
        raise ModelError(f"The model {file} is damaged, or is no model file") from error
