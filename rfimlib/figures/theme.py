"""One colour for each concept. Hues are Okabe and Ito's, which colour-blind readers tell apart."""

INK = "#1f2733"
"""Text, and Nash theory."""
SOFT = "#5d6775"
GRID = "#e7e9ed"
PAPER = "#ffffff"

BUYER = "#0072b2"
"""Buyers, and their simulated share η."""
NON_BUYER = "#98a1ad"
MISSING_OUT = "#d55e00"
"""Those who would gain by buying but stay out, and the welfare lost."""
PREDICTION = "#7b52c7"
"""Where learners are predicted to end up."""
HERE = "#e69f00"
"""The reader's own setting."""
COEXISTENCE = "#dcebf5"
STARTS = {"optimistic": "#009e73", "pessimistic": "#cc79a7", "random": "#56b4e9"}
START_SYMBOLS = {"optimistic": "triangle-up", "pessimistic": "triangle-down", "random": "circle"}
SERIES = ("#00838a", "#a8701a", "#b0408c", "#5b7f1e", "#4f63c4", "#7a6a5f")
"""For things that have no colour of their own, such as rival rules."""
SERIES_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "triangle-down")
"""One fewer than the colours, so that 30 series in a row all differ."""

DARK = {
    INK: "#e4e8ee",
    SOFT: "#a4adba",
    GRID: "#2b323c",
    PAPER: "#1b2028",
    BUYER: "#4aa8e8",
    NON_BUYER: "#737d8b",
    MISSING_OUT: "#f5823a",
    PREDICTION: "#b297f0",
    COEXISTENCE: "#243a4d",
    **dict(
        zip(SERIES, ("#35c0c7", "#d9a24a", "#e27cc2", "#9cc253", "#93a2f0", "#b5a498"), strict=True)
    ),
}
"""What the dark theme draws in place of each colour."""

FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'
