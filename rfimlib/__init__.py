"""How crowds choose."""
