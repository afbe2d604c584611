"""The examples in the README and the docs run, and their links lead somewhere."""

import doctest
import re
from pathlib import Path

import pytest

import rfimlib as rf

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
EXAMPLES = {
    path: "\n".join(blocks)
    for path, text in PAGES.items()
    if (blocks := re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.parametrize("path", sorted(EXAMPLES), ids=lambda path: path.name)
def test_examples_give_what_they_show(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(EXAMPLES[path], {}, path.name, str(path), 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("path", sorted(PAGES), ids=lambda path: path.name)
def test_links_exist_and_no_example_escapes_the_tests(path):
    assert "```python" not in PAGES[path]
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[path]):
        assert (path.parent / target).exists(), target


def test_every_public_name_is_documented():
    text = "".join(PAGES.values())
    assert [name for name in rf.__all__ if not re.search(rf"\b{name}\b", text)] == []
