"""The user's own words, on the figure and in the files that it writes."""

import re
import struct
from xml.etree import ElementTree

import plotly.io
import pytest

import rfimlib as rf
from rfimlib import figures

AWKWARD = '<b>$5 to $10</b> &amp; %{x} <a href="#">η'


@pytest.fixture
def figure():
    market = rf.Market(4, -2)
    return figures.time_course(rf.simulate(market, rng=0), rf.equilibria(market))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty script stands in for MathJax, which kaleido would fetch from the web."""
    (tmp_path / "empty.js").touch()
    monkeypatch.setattr(plotly.io.defaults, "mathjax", (tmp_path / "empty.js").as_uri())
    return tmp_path


def test_labels_are_set_removed_and_set_again(figure):
    figures.relabel(figure, title="", y="users", names={"this run": "a < b", "unstable": ""})
    figures.relabel(figure, names={"a < b": "model"})
    assert [each.name for each in figure.data if each.showlegend] == ["stable Nash", "model"]
    titles = [part.title.text for part in (figure.layout, figure.layout.xaxis, figure.layout.yaxis)]
    assert titles == ["", "period", "users"]


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ({"names": {"run": "x"}}, ValueError, "one of 'stable Nash', 'unstable', 'this run'"),
        ({"names": ["x"]}, TypeError, "names must be a dict"),
        ({"x": 3}, TypeError, "x must be a str"),
        ({"colorbar": "x"}, ValueError, "only for a map"),
    ],
)
def test_a_bad_label_changes_nothing(figure, labels, error, message):
    before = figure.to_json()
    with pytest.raises(error, match=message):
        figures.relabel(figure, title="new", **labels)
    assert figure.to_json() == before


@pytest.mark.browser
def test_a_users_text_is_drawn_as_typed(folder, figure):
    run, rules = rf.simulate(rf.Market(1, 0), rng=0), {AWKWARD: rf.Learning(), "b": rf.Learning()}
    grid = rf.sweep([1, 2], 0, rule=rules, n_systems=2, rng=0)
    labels = dict.fromkeys(["title", "x", "y"], AWKWARD)
    times_shown = [
        (figures.relabel(figure, **labels, names={"this run": AWKWARD}), 4),
        (figures.final_attractions({AWKWARD: run}, title=AWKWARD), 2),
        (figures.sweep_curves(grid.eta.rename(AWKWARD)), 2),
        (figures.relabel(figures.sweep_map(grid), colorbar=AWKWARD), 2),
    ]
    paths = [folder / f"{k}.svg" for k in range(len(times_shown))]
    plotly.io.write_images([each for each, _ in times_shown], paths)
    for path, (_, count) in zip(paths, times_shown, strict=True):
        texts = ["".join(text.itertext()) for text in ElementTree.parse(path).findall(".//{*}text")]
        assert texts.count(AWKWARD) == count


@pytest.mark.browser
def test_files_for_a_paper_have_the_size_asked_for(folder, figure):
    figure.write_image(folder / "run.png", width=480, height=320, scale=2)
    assert struct.unpack(">II", (folder / "run.png").read_bytes()[16:24]) == (960, 640)
    figure.write_image(folder / "run.pdf", width=480, height=320)
    pdf = (folder / "run.pdf").read_bytes()
    (page,) = re.findall(rb"/MediaBox \[0 0 (\S+) (\S+)\]", pdf)
    assert list(map(float, page)) == pytest.approx([360, 240], abs=2)
    assert b"/FontFile" in pdf and b"/Subtype /Image" not in pdf
