"""Arithmetic workloads in the clear: checked before a run, and computed by the verifier."""

from weir.arithmetic.workloads import Workload, load

__all__ = ["Workload", "load"]
