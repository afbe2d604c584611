"""Work done before a visitor arrives."""

import gc
import importlib


def compile_kernel() -> None:
    """Compile the kernel, or load it from its cache."""
    import rfimlib as rf

    _ = rf.simulate(rf.Market(j=1, delta=0), n_agents=2, rng=0).surplus


def prepare_for_a_page() -> None:
    compile_kernel()
    for module in "rfimlib.panels.explorer", "xarray":
        importlib.import_module(module)
    gc.freeze()  # a full collection over these libraries would stall a slider
