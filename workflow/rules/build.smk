rule build:
    """One backend, into the cache."""
    output:
        touch(call.marker("built", "{backend}")),
    log:
        call.log("build-{backend}"),
    threads: workflow.cores
    message:
        "Building {wildcards.backend}"
    run:
        call.step(log, call.sweep.build, wildcards.backend)
