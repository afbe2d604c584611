"""The user's own words on a figure."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rfimlib._base import checks

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# plotly reads <…> as a tag, $…$ as TeX and %{…} as a template.
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "{": "&#123;", "\n": "<br>"}
)


def escaped(text: str) -> str:
    """What to give plotly so that it shows exactly this text."""
    return text.translate(_ESCAPES)


def relabel(
    figure: Figure,
    *,
    title: str | None = None,
    x: str | None = None,
    y: str | None = None,
    colorbar: str | None = None,
    names: Mapping[str, str] | None = None,
) -> Figure:
    """Put your own words on a figure, and return that same figure.

    They are shown as typed, with no tags or TeX. An empty string removes a label.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure
    title, x, y, colorbar : str, optional
        The titles of the figure, its two axes and a map's colour bar.
    names : dict of str to str, optional
        New names for series, by the names that they have in the legend.

    Examples
    --------
    >>> from rfimlib.figures import relabel, time_course
    >>> figure = time_course(rf.simulate(rf.Market(4, -2), rng=0))
    >>> figure = relabel(figure, title="", x="week", names={"this run": "Lyon"})
    >>> figure.layout.xaxis.title.text, figure.data[-1].name
    ('week', 'Lyon')
    """
    from plotly.graph_objects import Figure

    def text(name: str, value: object) -> str:
        return escaped(checks.instance(name, value, str))

    checks.instance("figure", figure, Figure)
    given = {"title": title, "x": x, "y": y, "colorbar": colorbar}
    titles = {name: text(name, value) for name, value in given.items() if value is not None}
    if not isinstance(names, Mapping | None):
        raise TypeError(f"names must be a dict from old names to new, got {checks.shown(names)}")
    renamed = {text("a key of names", k): text("a name", v) for k, v in (names or {}).items()}
    present = dict.fromkeys(trace.name for trace in figure.data if trace.name)
    for old in renamed:
        checks.one_of("a key of names", old, present)
    owners = {"title": [figure.layout], "x": [figure.layout.xaxis], "y": [figure.layout.yaxis]}
    owners["colorbar"] = [trace.colorbar for trace in figure.data if trace.type == "heatmap"]
    if colorbar is not None and not owners["colorbar"]:
        raise ValueError(f"colorbar is only for a map, got {checks.shown(colorbar)}")

    for name, words in titles.items():
        for owner in owners[name]:
            owner.title.text = words
    if title is not None:
        figure.layout.margin.t = 24 + 24 * (title.count("\n") + 1 if title else 0)
    for trace in figure.data:
        if trace.name in renamed:
            trace.update(name=renamed[trace.name], showlegend=bool(renamed[trace.name]))
    return figure
