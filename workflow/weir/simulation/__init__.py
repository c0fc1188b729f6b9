"""`testbed: simulated`: a real run's trace, replayed on a model of any network."""
