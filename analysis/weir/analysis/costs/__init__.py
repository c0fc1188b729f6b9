"""The cost model behind extrapolated rows and advice. docs/simulation.md gives the method."""
