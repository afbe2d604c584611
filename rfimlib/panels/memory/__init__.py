"""The panels and exercises of the chapter on how markets remember."""
