"""Controls wired to figures: one module for each panel, and no mathematics."""
