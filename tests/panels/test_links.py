from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from rfimlib.panels.explorer import Explorer
from rfimlib.panels.panel import log
from tests.panels.test_panels import PANELS, opened

# Each line is a link as a release wrote it. Lines are added, and never changed or removed.
STORED = (Path(__file__).parents[1] / "stored" / "links-1.txt").read_text("utf-8").split()


def panel_key(query):
    return parse_qsl(query)[1][0].partition(".")[0]


@pytest.mark.parametrize("query", STORED, ids=panel_key)
def test_a_stored_link_opens_whole(query):
    _, sent = opened({kind.key: kind for kind in PANELS}[panel_key(query)], query)
    assert sent[-1]["notices"] == []
    assert dict(parse_qsl(query)).items() <= sent[-1]["link"].items()


def test_every_panel_has_a_stored_link():
    assert {kind.key for kind in PANELS} <= set(map(panel_key, STORED))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("explorer.j=7", "j must be at least 0 and at most 6, got 7"),
        ("explorer.j=nan", "got nan"),
        ("explorer.j=1e999", "got inf"),
        ("explorer.j=", "j must be a number"),
        ("explorer.j=1.234", "steps of 0.01, got 1.234"),
        ("explorer.j=4&explorer.j=1", "sets j twice"),
        ("explorer.n_agents=1000000000", "n_agents must be one of 10, 30"),
        ("explorer.seed=1.5", "seed must be an integer"),
        ("explorer.start=hopeful", "'hopeful'"),
        ("explorer.mu=0.5", "'mu', which is not a control"),
        ("j=1", "write explorer.j"),
        ("v=2&explorer.j=1", "format '2'"),
        ("explorer.j=" + "1" * 30_000, "characters long"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_value_is_named_and_left_in_the_address(query, words):
    panel, sent = opened(Explorer, f"?{query}")
    assert words in sent[-1]["notices"][0]
    assert sent[-1]["link"] is None and "view" in sent[-1]
    assert panel.values == panel.defaults


def test_a_slider_that_echoes_its_first_value_does_not_undo_the_link():
    panel, _ = opened(Explorer, "?v=1&explorer.j=1")
    echo = {"value": 3.9999999999999996}
    panel.inputs["j"].set_state(echo)
    assert panel.values["j"] == panel.inputs["j"].value == 1
    panel.inputs["j"].set_state(echo)  # this time the reader has moved it there
    assert panel.values["j"] == 4


def test_other_panels_settings_are_left_to_them():
    panel, sent = opened(Explorer, "?v=1&other.j=99&token=abc&explorer.j=1")
    assert panel.values["j"] == 1 and sent[-1]["notices"] == []


def test_an_error_is_shown_and_logged_and_the_panel_goes_on(monkeypatch, caplog):
    panel, sent = opened(Explorer)
    monkeypatch.setattr(log, "handlers", [])
    with monkeypatch.context() as broken:
        broken.setattr(panel, "draw", lambda _: 1 / 0)
        panel.inputs["j"].value = 1
        with pytest.raises(ZeroDivisionError):
            panel.set(j=2)
    assert sent[-1]["notices"] == ["Something went wrong: division by zero"]
    assert "ZeroDivisionError" in caplog.text
    panel.inputs["j"].value = 2.9999999999999996
    assert sent[-1]["notices"] == [] and sent[-1]["link"]["explorer.j"] == "3.0"


def test_only_plots_that_changed_are_sent_again():
    panel, sent = opened(Explorer)
    panel.set(period=3)
    assert [name for name, plot in sent[-1]["view"]["plots"].items() if plot] == ["time", "beliefs"]
