"""The panels of the Normal equation tab."""
