"""The panels of the two chapters on imitation."""
