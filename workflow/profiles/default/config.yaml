cores: all
keep-going: true
scheduler: greedy
# Steps run inside Snakemake's process, so a job costs no start-up and no second plan.
force-use-threads: true
# Weir locks the folder itself, with a lock that dies with its holder.
nolock: true
# The run records tell what is done. Snakemake's own notes add nothing to them.
rerun-triggers: mtime
rerun-incomplete: true
drop-metadata: true
quiet: [host, reason]
