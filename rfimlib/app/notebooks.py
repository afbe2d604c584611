"""Where the notebooks are, and editable copies of them."""

import hashlib
from pathlib import Path

_IN_WHEEL, _IN_CHECKOUT = (folder / "notebooks" for folder in Path(__file__).parents[1:3])
NOTEBOOKS = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


def copy_notebooks(folder: Path) -> list[str]:
    """Copy or refresh the notebooks, and return the names of those kept because they were edited.

    The digests of what was copied tell an untouched old copy from an edited one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / ".rfimlib-copies"
    copied = set(record.read_bytes().split()) if record.exists() else set()
    kept = []
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        content, copy = source.read_bytes(), folder / source.name
        copied.add(_digest(source.name, content))
        if copy.exists() and _digest(source.name, copy.read_bytes()) not in copied:
            kept.append(source.name)
        elif not copy.exists() or copy.read_bytes() != content:
            copy.write_bytes(content)
    record.write_bytes(b"\n".join(sorted(copied)))
    return kept


def _digest(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).hexdigest().encode()
