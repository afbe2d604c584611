"""What each agent does in the long run: over the periods that `Run.final_eta` averages."""

from dataclasses import dataclass

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.learning.run import Run


@dataclass(frozen=True, eq=False)
class Habits:
    buying: Floats
    """For each agent, the share of those periods in which it buys."""
    switching: float
    """The share of agents who change their choice from one of those periods to the next."""

    @property
    def wavering(self) -> int:
        """How many agents make both choices."""
        return int(((self.buying > 0) & (self.buying < 1)).sum())


def habits(run: Run) -> Habits:
    """The habits of a run at a constant δ that kept its history."""
    history = checks.instance("run", run, Run).history
    if history is None or (run.delta != run.delta[0]).any():
        raise ValueError(f"run must be made with history=True and a constant δ, got {run}")
    late = history.buys[-1:] if run.settled else history.buys[len(run.eta) // 2 :]
    changes = late[1:] != late[:-1]
    return Habits(late.mean(axis=0), float(changes.mean()) if changes.size else 0.0)
