# The most runs in one job. Each job raises and checks its own network.
runs_per_job: 24
