"""Run notebooks and store their outputs for nbval: `python -m tests.refresh_notebooks [FILE...]`.

Stored widgets would be dead, and large, so only their text is kept.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def refresh(path):
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    title = notebook.cells[0].source.splitlines()[0].removeprefix("# ")
    notebook.metadata = {"kernelspec": KERNEL, "title": title, "voila": {"template": "rfimlib"}}
    for cell in notebook.cells:
        if "check" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True, "outputs_hidden": True}
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in sys.argv[1:] or NOTEBOOKS:
        refresh(path)
