"""What follows from the market alone, without learning."""
