"""Work done before a visitor arrives."""

import gc
import importlib


def compile_kernel() -> None:
    """Compile the kernel, or load it from its cache."""
    import rfimlib as rf

    market = rf.Market(j=4, delta=-2)
    _ = rf.simulate(market, n_agents=2, rng=0).surplus
    rf.predict_curve(market.j, [market.delta], resolution=100)  # the entry that sweeps use


def prepare_for_a_page() -> None:
    compile_kernel()
    for module in "rfimlib.panels.explorer", "xarray":
        importlib.import_module(module)
    gc.freeze()  # a full collection over these libraries would stall a slider
