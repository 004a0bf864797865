"""The papers' experiments, with their protocols and baselines."""
