rule aggregate:
    input:
        call.markers("measured", call.jobs),
    output:
        "runs.csv",
        touch(call.marker("aggregated", "table")),
    log:
        call.log("aggregate"),
    message:
        "Writing runs.csv"
    run:
        call.step(log, call.sweep.aggregate)


rule report:
    input:
        "runs.csv",
    output:
        "report.html",
    log:
        call.log("report"),
    message:
        "Writing report.html"
    run:
        call.step(log, call.sweep.report)
