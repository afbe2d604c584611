"""The reference pages, made from the docstrings: `python -m tests.reference`."""

import functools
import importlib
import inspect
import re
import textwrap
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
MODULES = {
    "market": "rfimlib",
    "figures": "rfimlib.figures",
    "imitation": "rfimlib.imitation",
    "paper": "rfimlib.paper",
}


def public(module):
    """Everything that the module offers, except for constants."""
    module = importlib.import_module(module)
    names = sorted(module.__all__, key=str.lower)
    return {name: getattr(module, name) for name in names if not name.isupper() and name[0] != "_"}


def sections(value):
    """A docstring's text by heading. What comes before any heading is under ""."""
    parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(value) or "", flags=re.MULTILINE)
    return dict(zip(["", *parts[1::2]], map(str.strip, parts[::2]), strict=True))


def members(kind):
    """A class's public methods and properties, our base classes' included."""
    kinds = property, functools.cached_property, type(members)
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("rfimlib")]
    found = {name: value for base in ours for name, value in vars(base).items()}
    return {n: v for n, v in found.items() if isinstance(v, kinds) and n[0] != "_" and n != "facts"}


def _call(name, value):
    if not callable(value) or getattr(value, "_is_protocol", False):
        return name
    stated = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in stated])
    return name + re.sub(r"Learning\(.*?\)", "Learning()", str(bare))


def _listed(text):
    entries = re.findall(r"^(\S.*)\n?((?: {4}.*\n?)*)", text, flags=re.MULTILINE)
    for head, body in entries:
        names, _, kind = head.partition(" : ")
        said = " ".join(body.split())
        yield f"- `{names}`" + f" ({kind})" * bool(kind) + f": {said}" * bool(said)


def _entry(name, value):
    yield f"## {name}"
    yield f"```text\n{textwrap.fill(_call(name, value), 100, subsequent_indent='    ')}\n```"
    for heading, text in sections(value).items():
        if heading == "Examples":
            yield re.sub(r"^>>> .*(\n.+)*", r"```pycon\n\g<0>\n```", text, flags=re.MULTILINE)
        else:
            yield f"**{heading}**\n\n" + "\n".join(_listed(text)) if heading else text
    if inspect.isclass(value) and (found := members(value)):
        said = (
            f"- `{_call(n, v)}`: {' '.join(inspect.getdoc(v).split())}" for n, v in found.items()
        )
        yield "**Methods and properties**\n\n" + "\n".join(said)


def page(module):
    offered = public(module)
    slugs = [name.lower() for name in offered]
    anchors = [slug + "-1" * (slug in slugs[:k]) for k, slug in enumerate(slugs)]
    return (
        "\n\n".join(
            [
                f"<!-- Made from the docstrings by `make reference`. -->\n\n# `{module}`",
                inspect.getdoc(importlib.import_module(module)),
                " · ".join(f"[{name}](#{to})" for name, to in zip(offered, anchors, strict=True)),
                *(block for name, value in offered.items() for block in _entry(name, value)),
            ]
        )
        + "\n"
    )


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, module in MODULES.items():
        (FOLDER / f"{name}.md").write_text(page(module), "utf-8")
