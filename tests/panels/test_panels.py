"""What every panel owes, whichever it is."""

import csv
import importlib
import io
import pkgutil
import re
from urllib.parse import urlencode

import numpy as np
import pytest

import rfimlib.panels
from rfimlib.figures.parts import to_plotly
from rfimlib.panels import links
from rfimlib.panels.controls import Choice, Number, Seed, Slider
from rfimlib.panels.memory.path_control import Turns
from rfimlib.panels.panel import Panel
from rfimlib.panels.view import Unusable


def descendants(kind):
    return [found for child in kind.__subclasses__() for found in (child, *descendants(child))]


for module in pkgutil.walk_packages(rfimlib.panels.__path__, "rfimlib.panels."):
    importlib.import_module(module.name)
PANELS = [kind for kind in descendants(Panel) if hasattr(kind, "key")]
every_panel = pytest.mark.parametrize("kind", PANELS, ids=lambda kind: kind.key)


def random_value(control, rng):
    """Ends come up often, since that is where panels break."""
    if isinstance(control, Choice):
        return list(control.options)[rng.integers(len(control.options))]
    if isinstance(control, Turns):
        turns = range(rng.integers(1, control.most + 1))
        return control.text(random_value(control.of, rng) for _ in turns)
    if isinstance(control, Seed):
        return int(rng.integers(1000))
    value = rng.choice([control.low, control.high, *rng.uniform(control.low, control.high, 3)])
    return control.nearest(value) if isinstance(control, Slider) else round(float(value), 1)


def random_values(panel, rng):
    return {name: random_value(control, rng) for name, control in panel.declared.items()}


def opened(kind, query=""):
    """A panel that believes a browser is watching, and the messages that it sends."""
    panel, sent = kind(), []
    panel._screen.send = sent.append
    panel._hear({"type": "ready", "query": query})
    return panel, sent


def test_keys_are_unique():
    assert len({kind.key for kind in PANELS}) == len(PANELS)


@every_panel
@pytest.mark.slow
def test_random_settings_draw_valid_figures_and_python_that_repeats_them(kind):
    (panel, _), rng, checked = opened(kind), np.random.default_rng(0), 0
    for step in range(13):
        try:
            panel.set(**random_values(panel, rng) if step else {})
        except Unusable:
            continue
        view = panel.view
        assert view.sentence and not re.search(r"\bnan\b|\bNone\b|[$\\]", view.sentence)
        if checked < 4:
            checked += 1
            for spec in view.plots.values():
                assert to_plotly(spec).layout.xaxis.range
            scope = {}
            exec(view.code, scope)
            assert np.size(view.result)
            np.testing.assert_equal(np.asarray(scope["result"]), np.asarray(view.result))
            header, *rows = csv.reader(io.StringIO(view.csv()))
            assert rows and {len(row) for row in rows} == {len(header)}
    assert checked == 4


@every_panel
def test_a_link_restores_every_control(kind):
    values = random_values(kind(), np.random.default_rng(1))
    panel, _ = opened(kind, urlencode(links.write(kind.key, values)))
    assert panel.values == values
    assert {name: widget.value for name, widget in panel.inputs.items()} == values


@every_panel
def test_a_widget_cannot_be_talked_out_of_its_range(kind):
    panel, sent = opened(kind)
    for name, control in panel.declared.items():
        if isinstance(control, Slider | Number):
            panel.inputs[name].set_state({"max": 10**9, "value": 10**9})
            assert panel.values == panel.defaults
            assert f"{name} must be" in sent[-1]["notices"][0]
    panel.reset()
    assert sent[-1]["notices"] == [] and "view" in sent[-1]
