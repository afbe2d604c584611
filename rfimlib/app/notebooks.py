"""Where the notebooks are, and editable copies of them."""

from pathlib import Path

from rfimlib.app.copies import write_copies

_IN_WHEEL, _IN_CHECKOUT = (folder / "notebooks" for folder in Path(__file__).parents[1:3])
NOTEBOOKS = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


def copy_notebooks(folder: Path) -> list[str]:
    """Copy or refresh the notebooks, and name those that were kept because they were edited."""
    sources = sorted(NOTEBOOKS.glob("*.ipynb"))
    return write_copies(folder, {source.name: source.read_bytes() for source in sources})
