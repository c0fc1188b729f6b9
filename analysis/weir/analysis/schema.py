"""The columns of runs.csv that every protocol has, and their types."""

PHASES = ("setup", "offline", "online")

FULL_SECURITY_BITS = 128
FULL_STATISTICAL_BITS = 40

REQUIRED = ("run_id", "protocol", "backend", "testbed", "status")

COMMON_KEYS = {
    "protocol": "string",
    "backend": "string",
    "network": "string",
    "parties": "Int64",
    "bits": "Int64",
    "count": "Int64",
    "threads": "Int64",
    "preset": "string",
}

OUTCOMES = {
    "testbed": "string",
    "channel": "string",
    "bandwidth_mbit_s": "Float64",
    "rtt_ms": "Float64",
    "produced": "Int64",
    "task": "string",
    "adversary": "string",
    "max_corrupt": "string",
    "dealer": "boolean",
    "caveat": "string",
    "source": "string",
    "status": "string",
    "reason": "string",
    "verified": "string",
    **{f"{phase}_seconds": "Float64" for phase in PHASES},
    "seconds_low": "Float64",
    "seconds_high": "Float64",
    **{f"{phase}_bytes": "Int64" for phase in PHASES},
    **{f"{phase}_cpu_seconds": "Float64" for phase in PHASES},
    "processes": "Int64",
    "wire_bytes": "Int64",
    "rounds": "Int64",
    "peak_rss_bytes": "Int64",
    "measured_rtt_ms": "Float64",
    "measured_mbit_s": "Float64",
    "security_bits": "Float64",
    "statistical_bits": "Float64",
    "library_work": "string",
    "oversubscribed": "boolean",
    "scenario": "string",
    "build": "string",
    "machine_id": "string",
}

TYPES = {"run_id": "string", "repetition": "Int64", **COMMON_KEYS, **OUTCOMES}

CHOICES = {"status": ("ok", "failed", "unsupported"), "verified": ("true", "sampled", "false")}
