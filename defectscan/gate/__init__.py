"""Functions before and after a change, turned into findings."""
