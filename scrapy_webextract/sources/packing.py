"""Files that may be compressed, which their first bytes tell: downloads are often unpacked without a change of name."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Any

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)
_MODULES = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}


def packer(start: bytes) -> Any:
    """The module that opens a file with these first bytes; None for a plain file."""
    return next((import_module(name) for mark, name in _MODULES.items() if start.startswith(mark)), None)


@contextmanager
def unpacked(path: Path) -> Iterator[BufferedIOBase]:
    with path.open("rb") as file:
        yield module.open(file) if (module := packer(file.peek(8))) else file


def copy_unpacked(path: Path, copy: IO[bytes]) -> bool:
    """Copies what a file holds, as far as a killed crawl wrote it, and says whether that was all."""
    with unpacked(path) as file:
        try:
            while piece := file.read1(1 << 20):
                copy.write(piece)
        except EOFError:
            return False
        except (zlib.error, lzma.LZMAError) as error:
            raise ValueError(f"it is damaged ({error})") from error
    return True
