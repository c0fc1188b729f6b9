"""The columns of runs.csv. docs/results.md gives their meaning."""

FORMAT = 1

# The protocols' own keys stand between these two groups.
LEADING = ("run_id", "repetition", "protocol", "backend", "network")
TRAILING = (
    "testbed",
    "produced",
    "task",
    "adversary",
    "max_corrupt",
    "dealer",
    "caveat",
    "source",
    "status",
    "reason",
    "verified",
    "setup_seconds",
    "offline_seconds",
    "online_seconds",
    "seconds_low",
    "seconds_high",
    "setup_bytes",
    "offline_bytes",
    "online_bytes",
    "setup_cpu_seconds",
    "offline_cpu_seconds",
    "online_cpu_seconds",
    "wire_bytes",
    "rounds",
    "peak_rss_bytes",
    "measured_rtt_ms",
    "measured_mbit_s",
    "security_bits",
    "statistical_bits",
    "library_work",
    "oversubscribed",
    "processes",
    "channel",
    "bandwidth_mbit_s",
    "rtt_ms",
    "scenario",
    "build",
    "machine_id",
)
# Columns of every table, whether or not its protocols have these keys.
COMMON_KEYS = ("parties", "bits", "count", "threads", "preset")

# What run.json holds besides the row.
DETAILS = (
    "format",
    "keys",
    "output",
    "started",
    "commit",
    "machine",
    "libraries",
    "parameters",
    "topology",
    "link_check",
    "per_party",
    "modulus",
    "mac_modulus",
    "outputs",
    "inventory",
    "hosts",
    "sampled",
    "own",
    "shares_kept",
    "provisional",
    "traces",
    "profile",
    "held_out",
)

RESERVED_NAMES = frozenset((*LEADING, *TRAILING, *DETAILS, "cpu_speed", "extrapolate"))
