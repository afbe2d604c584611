"""The captions' numbers and the text's claims, each beside what we find."""

from collections import Counter

from rfimlib import paper
from rfimlib.learning.rules import RULES
from rfimlib.panels.panel import Values
from rfimlib.panels.paper import common
from rfimlib.panels.view import View
from rfimlib.panels.wording import signed
from rfimlib.paper.captions import MOST_DEVIATIONS
from rfimlib.paper.settings import PAPER_POINTS


def _caption_row(found: paper.Comparison) -> list[str]:
    caption = found.caption
    j, delta = PAPER_POINTS[caption.point]
    myopic = caption.rule == RULES["myopic"]
    distance = f"{found.deviations:.1f} deviations away"
    return [
        f"{caption.figure}, {'myopic' if myopic else common.KINDS[caption.rule.estimates]}",
        f"({caption.point}) j = {j}, δ = {signed(delta, 1)}",
        caption.start,
        f"{caption.eta:g}",
        f"{found.mean:.3f} ± {found.spread:.3f}",
        f"exactly, in {found.matches} of {len(found.eta)}" if caption.is_exact else distance,
        "fits" if found.fits else "does not fit",
    ]


class Captions(common.Exhibit):
    key = "captions"
    heading = "The numbers in the captions"
    note = (
        "Each caption reports one system. Ours is the mean ± the standard deviation between 100. "
        f"A caption fits within {MOST_DEVIATIONS} deviations; a 0 or a 1 must be met exactly, by "
        "most systems. The paper does not name its starts: these are the ones that fit."
    )
    controls = (common.SEED,)

    def draw(self, v: Values) -> View:
        found = paper.compare_captions(rng=v.seed)
        header = ["Figure", "Point", "Start", "Paper's η", "Our η", "Agreement", "Verdict"]
        furthest = max(each.deviations for each in found if not each.caption.is_exact)
        return View(
            {},
            f"{sum(each.fits for each in found)} of the {len(found)} caption values fit. Of those "
            f"between 0 and 1, the furthest is {furthest:.2f} standard deviations from our mean.",
            data=[
                {"figure": (caption := each.caption).figure, "point": caption.point}
                | common.setting(PAPER_POINTS[caption.point][0], caption.rule)
                | {"delta": PAPER_POINTS[caption.point][1], "start": caption.start}
                | {"paper": caption.eta, "mean": each.mean, "standard_deviation": each.spread}
                | {"exact_matches": each.matches, "fits": each.fits}
                for each in found
            ],
            code=(
                "from rfimlib import paper\n\n"
                f"result = [found.mean for found in paper.compare_captions(rng={v.seed})]"
            ),
            result=[each.mean for each in found],
            table=[header, *map(_caption_row, found)],
        )


class Claims(common.Exhibit):
    key = "claims"
    heading = "The claims in the text"
    note = (
        "The claims are in our words, with those that fail first. Sections 5.1, 5.2 and 5.3 are "
        "about myopic, weighted belief and reinforcement learners. "
        "Paired runs have the same people, and end alike if their η "
        "differs by at most 0.02; a claim that runs end alike needs 95% of them to. A setting is "
        "one j, δ and start. The tipping point is j = 4, δ = −1.85."
    )
    controls = (common.SEED,)

    def draw(self, v: Values) -> View:
        findings = paper.check_claims(rng=v.seed)
        rows = [[c.section, c.text, f.text, f.verdict] for c, f in findings.items()]
        rows.sort(key=lambda row: row[-1] == "holds")
        tally = Counter(finding.verdict for finding in findings.values())
        counts = ", ".join(f"“{verdict}” for {count}" for verdict, count in tally.most_common())
        columns = "section", "claim", "finding", "verdict"
        return View(
            {},
            f"Of {len(rows)} claims, the verdict is {counts}.",
            data=[dict(zip(columns, row, strict=True)) for row in rows],
            code=(
                "from rfimlib import paper\n\n"
                f"findings = paper.check_claims(rng={v.seed})\n"
                "result = [finding.value for finding in findings.values()]"
            ),
            result=[finding.value for finding in findings.values()],
            table=[["Section", "The paper says", "We find", "Verdict"], *rows],
        )
