"""Files that rfimlib writes into a user's folder, and may replace only while they are unchanged."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

_RECORD = ".rfimlib-copies"
"""The digests of what was written, which tell an untouched old copy from a user's work."""


def users_own(folder: Path, contents: Mapping[str, bytes]) -> list[str]:
    """The names under which the folder holds something that rfimlib did not write."""
    ours = _digests(folder, contents)
    return [
        path.name
        for path in map(folder.joinpath, contents)
        if os.path.lexists(path)
        and (
            path.is_symlink() or path.is_dir() or _digest(path.name, path.read_bytes()) not in ours
        )
    ]


def write_copies(folder: Path, contents: Mapping[str, bytes]) -> list[str]:
    """Write the files, except for the user's own, whose names are returned."""
    folder.mkdir(parents=True, exist_ok=True)
    kept = users_own(folder, contents)
    _replace(folder / _RECORD, b"\n".join(sorted(_digests(folder, contents))))
    for name in contents.keys() - kept:
        _replace(folder / name, contents[name])
    return kept


def _digests(folder: Path, contents: Mapping[str, bytes]) -> set[bytes]:
    record = folder / _RECORD
    earlier = record.read_bytes().split() if record.exists() else []
    return {*earlier, *(_digest(name, content) for name, content in contents.items())}


def _digest(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).hexdigest().encode()


def _replace(path: Path, content: bytes) -> None:
    """All or nothing: half a file, left by a full disk, would pass for the user's work."""
    if path.exists() and path.read_bytes() == content:
        return
    draft = path.with_name(f".rfimlib-{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
