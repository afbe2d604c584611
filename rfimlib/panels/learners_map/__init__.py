"""The panels and exercises of the chapter on the learners' phase diagram."""
