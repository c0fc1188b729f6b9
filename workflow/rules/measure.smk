# The runs' records are no outputs, since Snakemake deletes those of a job that fails.
rule measure:
    """Raises and checks one network, then runs, verifies and records each run on it."""
    input:
        call.markers("built", call.builds),
    output:
        touch(call.marker("measured", "{batch}")),
    log:
        call.log("measure-{batch}"),
    threads: workflow.cores
    message:
        "Measuring {wildcards.batch}"
    run:
        call.step(log, call.measure, wildcards.batch)
