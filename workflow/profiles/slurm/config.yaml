# Copy this folder to change anything. docs/slurm.md explains it.
executor: slurm
# Nodes in use at once.
jobs: 32
configfile: sweep.yaml
set-resources:
  measure:
    # slurm_account: my-project
    # slurm_partition: compute
    runtime: 240
    # A whole node. The inner quotes are part of the value.
    slurm_extra: "'--exclusive'"
    # Below zero, the plugin asks for no number of cores and the job gets them all.
    # Snakemake takes a negative number only as an expression.
    cpus_per_task: 0 - 1
    # The partition's default.
    mem_mb: 0
slurm-init-seconds-before-status-checks: 10
# The default, sacct, waits for ever on a cluster that keeps no accounts.
slurm-status-command: squeue
slurm-pass-command-as-script: true
latency-wait: 60

# As in the default profile.
cores: all
keep-going: true
scheduler: greedy
force-use-threads: true
nolock: true
rerun-triggers: mtime
rerun-incomplete: true
drop-metadata: true
quiet: [host, reason]
