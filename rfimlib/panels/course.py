"""The order of the pages, and the links between them."""

from typing import NamedTuple

from rfimlib._base import checks


class Page(NamedTuple):
    title: str
    summary: str


PAGES = {
    "start": Page("Start", "The question, and a toy to ask it of."),
    "1-crowd": Page("1. One buyer, then the crowd", "Tastes, surplus, and where two curves cross."),
    "2-equilibria": Page("2. Two equilibria", "The fold, the phase diagram, and a magnet."),
    "3-learning": Page("3. Learning", "When knowing more helps a crowd, and when it hurts."),
    "4-learners-map": Page(
        "4. The learners' phase diagram", "Where each rule ends up, and what that costs."
    ),
    "5-memory": Page("5. Markets remember", "Loops, avalanches, and a discount that lasts."),
    "6-mixed": Page("6. Mixed and noisy crowds", "Rescuers, mistakes, regret and imitators."),
    "7-own-market": Page("7. Your own market", "Your survey or distribution, in your own money."),
    "8-against-nature": Page("8. Imitation against nature", "How to copy without chasing luck."),
    "9-playing-the-field": Page("9. Playing the field", "Why no rule for copying wins every game."),
    "paper": Page("The learning paper, live", "Every figure and claim, recomputed."),
    "explorer": Page("The explorer", "All the controls on one screen."),
}


class _Html(str):
    def _repr_html_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return "<links to other pages>"


def _link(name: str, text: str) -> str:
    return f'<a href="{name}.ipynb">{text}</a>'


def contents() -> str:
    """Every page after the first, with a line on each."""
    rows = [f"<li>{_link(name, title)} {summary}</li>" for name, (title, summary) in PAGES.items()]
    return _Html(f'<ul class="rf-contents">{"".join(rows[1:])}</ul>')


def onward(page: str) -> str:
    """Links to the previous page, the explorer and the next page. The last leads to the first."""
    names = list(PAGES)
    place = names.index(checks.one_of("page", page, PAGES))
    before, after = names[place - 1], names[(place + 1) % len(names)]
    links = [_link(before, f"← {PAGES[before].title}")] if place else []
    if "explorer" not in (page, after):
        links.append(_link("explorer", PAGES["explorer"].title))
    links.append(_link(after, f"{PAGES[after].title} →"))
    return _Html(f'<div class="rf-onward">{" &emsp; ".join(links)}</div>')
