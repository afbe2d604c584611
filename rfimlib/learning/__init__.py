"""Rules, runs, sweeps and predictions. The learning rule itself is in `kernel/agent.py`."""
