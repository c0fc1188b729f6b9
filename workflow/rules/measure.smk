rule measure:
    """One network: raised and checked once, then each of its runs is run, verified and recorded.

    The records are no outputs of this rule, since Snakemake deletes those of a job that fails.
    """
    input:
        call.markers("built", call.sweep.builds),
    output:
        touch(call.marker("measured", "{batch}")),
    log:
        call.log("measure-{batch}"),
    threads: workflow.cores
    message:
        "Measuring {wildcards.batch}"
    run:
        call.step(log, call.sweep.measure, wildcards.batch)
