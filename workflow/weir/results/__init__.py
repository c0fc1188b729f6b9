"""The result folder: run.json for each run, and runs.csv for the plan."""
