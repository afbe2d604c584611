"""The examples in the README, the docs and the docstrings run, and links lead somewhere."""

import doctest
import inspect
import pydoc
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pytest

import rfimlib as rf
from rfimlib import imitation
from rfimlib.money_curves import tipping_jumps
from rfimlib.quantal_response import quantal_response
from tests import reference

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
EXAMPLES = {
    path: "\n".join(blocks)
    for path, text in PAGES.items()
    if (blocks := re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
}


def passes(text, name, given):
    examples = doctest.DocTestParser().get_doctest(text, given, name, name, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    return result.attempted and not result.failed


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.name, marks=[pytest.mark.browser] * ("write_image" in text))
        for path, text in sorted(EXAMPLES.items())
    ],
)
def test_examples_give_what_they_show(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert passes(EXAMPLES[path], path.name, {})


@pytest.mark.parametrize("path", sorted(PAGES), ids=lambda path: path.name)
def test_links_exist_and_no_example_escapes_the_tests(path):
    assert "```python" not in PAGES[path]
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[path]):
        assert (path.parent / target).exists(), target


PUBLIC = {
    f"{module}.{name}": value
    for module in reference.MODULES.values()
    for name, value in reference.public(module).items()
}
PUBLIC |= {f"{f.__module__}.{f.__name__}": f for f in (quantal_response, tipping_jumps)}


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_has_an_example_that_gives_what_it_shows(name):
    text = reference.sections(PUBLIC[name]).get("Examples", "")
    assert any(example.want for example in doctest.DocTestParser().get_examples(text))
    assert passes(text, name, {"rf": rf, "im": imitation, "np": np})


@pytest.mark.parametrize("name", list(PUBLIC)[:-2])
def test_help_explains_every_argument_and_field(name):
    value = PUBLIC[name]
    parts = reference.sections(value)
    listed = "\n".join(parts.get(heading, "") for heading in ("Parameters", "Attributes"))
    heads = re.findall(r"^(\S.*?)(?: : .*)?$", listed, re.MULTILINE)
    explained = {word.lstrip("*") for head in heads for word in head.split(", ")}
    if inspect.isfunction(inspect.unwrap(value)) or (
        inspect.isclass(value) and "Parameters" in parts
    ):
        assert {*inspect.signature(value).parameters} - {"args", "kwargs"} <= explained
    elif is_dataclass(value) and inspect.isclass(value):
        assert {field.name for field in fields(value) if field.repr} <= explained
    if inspect.isclass(value):
        assert [n for n, v in reference.members(value).items() if not inspect.getdoc(v)] == []
    assert not re.search("_Supports|_Nested|numpy.dtype", pydoc.render_doc(value))


@pytest.mark.parametrize("page", reference.MODULES)
def test_the_reference_is_that_of_the_docstrings(page):
    stored = (reference.FOLDER / f"{page}.md").read_text("utf-8")
    assert stored == reference.page(reference.MODULES[page]), "run `make reference`"


def test_modules_that_share_a_functions_name_stay_modules():
    assert rf.habits.habits is rf.buying_habits and inspect.ismodule(rf.quantal_response)
