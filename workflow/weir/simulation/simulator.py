"""Makes the rows of the simulated testbed from traced runs."""

from dataclasses import asdict, replace

from weir.analysis.costs.model import CostModel, Sample
from weir.analysis.costs.profile import Demand, timings, total_seconds
from weir.janitor import Janitor
from weir.locks import machine_shared
from weir.planning.plan import Batch, Run
from weir.results.store import Record
from weir.runner.batch import Runner
from weir.runner.judge import failed
from weir.simulation.profiling import reach_of
from weir.simulation.replay import replay
from weir.simulation.trace import TraceError
from weir.simulation.tracer import Tracer
from weir.testbeds import Network

# What holds of a traced run on any network, and of those what holds at any size.
_OF_ANY_SIZE = ("security_bits", "statistical_bits", "library_work", "libraries", "machine")
_OF_ANY_NETWORK = (
    *_OF_ANY_SIZE,
    *("machine_id", "produced", "reason", "verified", "rounds", "peak_rss_bytes"),
    *("modulus", "mac_modulus", "outputs", "parameters", "profile"),
)


class Simulator(Runner):
    def _run_on_one_testbed(self, batch: Batch, waiting: list[Run], janitor: Janitor) -> None:
        assert batch.network is not None
        run = waiting.pop(0)
        known = {"oversubscribed": False, "traces": [traced.id for traced in run.traces]}
        self._record(run, self._blank(run, None) | known | self._model(run, batch.network), janitor)

    def _model(self, run: Run, network: Network) -> Record:
        shelf = replace(self.store, shelf="traces")
        tracer = Tracer(self.plan, shelf, self.keep_shares, lambda *_: None)
        records = []
        for traced in run.traces:
            records.append(tracer.record_of(traced))
            if records[-1]["status"] != "ok":
                return {name: records[-1][name] for name in ("status", "reason")}
        assert run.cell.site.modelling is not None
        speed = run.cell.site.modelling.cpu_speed
        try:
            with machine_shared():
                replays = [
                    replay(tracer.trace_of(traced), network, speed, seed=run.repetition)
                    for traced in run.traces
                ]
        except TraceError as problem:
            return failed(str(problem))
        if run.source == "simulated":
            return {"status": "ok"} | _replayed(records[0], replays[0], speed)
        seconds = [sum(map(max, phases.values())) for phases in replays]
        return {"status": "ok"} | _extrapolated(run, network, speed, records, seconds)


def _replayed(traced: Record, seconds: dict[str, list[float]], speed: float) -> Record:
    def faster(cpu_seconds: float | None) -> float | None:
        return cpu_seconds and cpu_seconds / speed

    record = {name: traced[name] for name in (*_OF_ANY_NETWORK, "per_party")}
    for phase, of_parties in seconds.items():
        record[f"{phase}_seconds"] = max(of_parties)
        record[f"{phase}_bytes"] = traced[f"{phase}_bytes"]
        record[f"{phase}_cpu_seconds"] = faster(traced[f"{phase}_cpu_seconds"])
        for party, taken in zip(record["per_party"], of_parties, strict=True):
            if figures := party["phases"].get(phase):
                figures |= {"seconds": taken, "cpu_seconds": faster(figures["cpu_seconds"])}
    return record


def _extrapolated(
    run: Run, network: Network, speed: float, probes: list[Record], seconds: list[float]
) -> Record:
    """`seconds` are the probes' own on this network, against which the model is checked."""
    samples = [
        Sample(
            probe["parties"],
            probe.get("count") or probe["produced"],
            probe["produced"],
            {phase: Demand(**demand) for phase, demand in probe["profile"].items()},
        )
        for probe in probes
    ]
    model = CostModel(samples)
    parties, count = run.cell.integer("parties"), run.cell.integer("count", samples[0].count)
    profile = model.profile(parties, count)
    phases = timings(profile, parties, reach_of(network, parties), speed)
    checks = model.checks(
        lambda fewer: reach_of(network, fewer), speed, lambda left: seconds[samples.index(left)]
    )
    doubt = model.doubt(parties, count, checks)
    record = {name: probes[-1][name] for name in (*_OF_ANY_SIZE, "machine_id")} | {
        "produced": model.produced(count),
        "rounds": round(sum(demand.trips for demand in profile.values())),
        "seconds_low": total_seconds(phases) / doubt,
        "seconds_high": total_seconds(phases) * doubt,
        "held_out": list(map(asdict, checks)),
    }
    for phase, demand in profile.items():
        record[f"{phase}_seconds"] = phases[phase].seconds
        record[f"{phase}_bytes"] = round(demand.bytes)
        record[f"{phase}_cpu_seconds"] = demand.cpu_seconds / speed
    return record
