"""Avalanches: where they fire, and how common each size is."""

from __future__ import annotations

import numpy as np

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.avalanche_sizes import count_sizes
from rfimlib.figures import parts, theme
from rfimlib.figures.parts import Span, Spec, chart, dots, figure, line
from rfimlib.theory.avalanche import Avalanches


@figure
def staircase(found: Avalanches, span: Span | None = None) -> Spec:
    """η against δ through every avalanche, with the largest marked. Steps below 0.002 are merged.

    Parameters
    ----------
    found : Avalanches
        From `avalanches`, in either direction.
    span : (float, float), optional
        The range of δ; by default, from the first avalanche to the last.

    Examples
    --------
    >>> from rfimlib.figures import staircase
    >>> _, largest = staircase(rf.avalanches(2, tastes=[3, 1, 0.9, -2])).data
    >>> largest.x, largest.y
    (array([-1.5, -1.5]), array([0.25, 0.75]))
    """
    delta, eta = checks.instance("found", found, Avalanches).delta, found.eta
    span, up = span or parts.span_of(delta), eta[-1] > 0
    before = np.append(0 if up else 1, eta[:-1])
    first, last = np.sort(np.r_[span, delta[[0, -1]]])[[0, -1] if up else [-1, 0]]
    kept = np.diff(eta // 0.002, append=np.inf) != 0
    x, y = np.r_[first, delta[kept], last], np.r_[before[0], eta[kept], eta[-1]]
    steps, k = line(x, y, "the crowd", theme.BUYER), found.sizes.argmax()
    steps["line"]["shape"] = "hv"
    jump = line([delta[k]] * 2, [before[k], eta[k]], "largest avalanche", theme.SERIES[2], width=5)
    title = f"Buyers as the price {'falls' if up else 'rises'}"
    return chart(title, parts.delta_axis(span), parts.share_axis(), [steps, jump])


@figure
def avalanche_sizes(
    found: Avalanches,
    expected: tuple[Floats, Floats] | None = None,
    x_span: Span | None = None,
    y_span: Span | None = None,
) -> Spec:
    """How common each size is, on logarithmic axes, where a power law is straight.

    The bins widen with size. A dot is the number of avalanches for each agent and each size in it.

    Parameters
    ----------
    found : Avalanches
        From `avalanches`.
    expected : (array, array), optional
        Sizes, and what `rfimlib.avalanche_sizes.expected_frequency` gives for them.
    x_span, y_span : (float, float), optional
        The ranges of size and of frequency, both above 0; by default, those of the dots.

    Examples
    --------
    >>> from rfimlib.figures import avalanche_sizes
    >>> figure = avalanche_sizes(rf.avalanches(2, tastes=[3, 1, 0.9, -2]))
    >>> figure.layout.xaxis.type, figure.data[0].x, figure.data[0].y
    ('log', array([1., 2.]), array([0.5 , 0.25]))
    """
    counts, traces = count_sizes(found), []
    if expected is not None:
        sizes, frequency = expected
        traces.append(line(sizes, np.where(frequency > 0, frequency, np.nan), "endless crowd"))
    traces.append(dots(counts.size, counts.frequency, "this crowd", size=7))
    x = parts.log_axis("avalanche size, in people", x_span or _decades(counts.size))
    y = parts.log_axis("avalanches of that size per person", y_span or _decades(counts.frequency))
    return chart("How common each size is", x, y, traces)


def _decades(values: Floats) -> Span:
    """Out to whole powers of ten, so that even a narrow range has two ticks."""
    powers = np.log10(values)
    return 10 ** (np.floor(powers.min()) - 0.1), 10 ** (np.ceil(powers.max()) + 0.1)
