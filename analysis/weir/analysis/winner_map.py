"""The map of the winner over bandwidth and round trip."""

import altair as alt

from weir.analysis import wording
from weir.analysis.cells import group
from weir.analysis.charts import GREY, MUTED, Chart, Looks, Row, grid
from weir.analysis.contests import Contest, contests
from weir.analysis.measures import TIME
from weir.analysis.studies import NETWORK_KEYS, Study, link_of

_TILE_HEIGHT = 56


def _tile(study: Study, looks: Looks, contest: Contest, link: tuple[float, float]) -> Row:
    best, rival = contest.best, contest.rivals[0]
    margin = wording.factor(contest.behind(rival).value)
    same_protocol = best.keys["protocol"] == rival.keys["protocol"]
    beaten = study.choice(rival).split(" · ")
    own = " · ".join(part for part in study.choice(best).split(" · ") if part not in beaten)
    name = own if same_protocol and own else best.keys["protocol"]
    caveats = ", ".join(dict.fromkeys(best.caveats + rival.caveats))
    crowded = " †" * (best.oversubscribed or rival.oversubscribed)
    return {
        "cells": [best.index, rival.index],
        "bandwidth": link[0],
        "rtt": link[1],
        "colour": looks.colour(best) if contest.won else GREY,
        "name": name if contest.won else "undecided",
        "margin": (margin if contest.won else f"≈{margin}") + crowded,
        "caveats": caveats,
        "detail": f"{study.series(best)}: {margin} ahead of {study.series(rival)}",
    }


def _claim_to_tile(contest: Contest) -> tuple[bool, int]:
    """Of two contests on one link, the greater stands: the measured, then the plainer network."""
    return contest.best.keys["source"] == "measured", -len(contest.best.keys["network"])


def winner_map(study: Study, looks: Looks) -> Chart | None:
    held = [each for each in contests(study, TIME) if each.rivals]
    panels = {}
    for where, members in group(held, lambda each: study.where(each.best, NETWORK_KEYS)).items():
        members.sort(key=_claim_to_tile)
        by_link = {link: each for each in members if (link := link_of(each.best))}
        if len(by_link) > 1:
            panels[where] = [_tile(study, looks, each, link) for link, each in by_link.items()]
    tiles = [tile for each in panels.values() for tile in each]
    rate = "datum.value >= 1000 ? datum.value / 1000 + ' Gbit/s' : datum.value + ' Mbit/s'"
    trips = alt.Axis(labelExpr="datum.value + ' ms'", labelAngle=0, title="round trip")
    base = alt.Chart().encode(
        x=alt.X("rtt:O", axis=trips),
        y=alt.Y("bandwidth:O", sort="descending", axis=alt.Axis(labelExpr=rate, title=None)),
        tooltip=alt.Tooltip("detail:N"),
    )
    across = len({tile["rtt"] for tile in tiles})
    chart = grid(
        study.context,
        panels,
        [
            base.mark_rect(opacity=0.3, stroke="white", strokeWidth=3, cornerRadius=5).encode(
                fill=alt.Fill("colour:N", scale=None)
            ),
            base.mark_text(dy=-10, fontWeight="bold", fontSize=11).encode(text="name:N"),
            base.mark_text(dy=5).encode(text="margin:N"),
            base.mark_text(dy=18, color=MUTED, fontSize=10).encode(text="caveats:N"),
        ],
        name="winner-map",
        title="The fastest protocol by bandwidth and round trip",
        caption="With its lead over the next best. Blank links were not run."
        + " † Oversubscribed: more threads than cores." * any("†" in t["margin"] for t in tiles),
        height=_TILE_HEIGHT * len({tile["bandwidth"] for tile in tiles}),
        margin=70,
    )
    if chart:
        chart.spec["spec"]["width"] = max(chart.spec["spec"]["width"], 84 * across)
    return chart
