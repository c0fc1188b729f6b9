// Draws the charts to fit the page, and applies the filters to charts and tables.

const LETTER_WIDTH = 6.4;
const SLACK = 20;
const WIDEST_PANEL = 580;

const packed = Uint8Array.from(atob(document.getElementById("data").text), (c) => c.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const report = await new Response(unpacked).json();

const form = document.getElementById("filters");
const drawn = new Map();
let latestUpdate = 0;

/** Returns a test of whether any of some cells passes the filters. */
function currentFilter() {
  const chosen = [...form.querySelectorAll("select")]
    .filter((select) => select.value !== "")
    .map((select) => [report.filters[select.dataset.key], Number(select.value)]);
  const passes = (cell) => chosen.every(([places, wanted]) => places[cell] === wanted);
  return (cells) => cells.length === 0 || cells.some(passes);
}

function filterTable(exhibit, matches) {
  let visible = 0;
  for (const row of exhibit.querySelectorAll("tbody tr")) {
    row.hidden = !matches(row.dataset.cells.split(" ").filter(Boolean));
    visible += !row.hidden;
  }
  exhibit.querySelector(".note").hidden = visible > 0;
}

/** Fills the width with rows of panels that are as even as possible. */
function fitted(chart, panels, available) {
  const spec = structuredClone(chart.spec);
  const longestName = chart.rows.reduce((most, row) => Math.max(most, row.series?.length ?? 0), 0);
  const nameWidth = longestName * LETTER_WIDTH;
  const narrowest = spec.spec.width + chart.margin - SLACK;
  const needed = chart.margin ? narrowest : Math.max(narrowest, nameWidth); // bars carry names
  const most = Math.max(1, Math.floor((available + spec.spacing) / (needed + spec.spacing)));
  spec.columns = Math.ceil(panels / Math.ceil(panels / most));
  const share = (available - SLACK + spec.spacing) / spec.columns - spec.spacing;
  spec.spec.width = Math.max(Math.min(share, WIDEST_PANEL), narrowest) - chart.margin;
  for (const layer of spec.spec.layer) {
    const legend = layer.encoding.color?.legend;
    if (legend) legend.columns = Math.max(1, Math.floor((available - chart.margin) / (nameWidth + 40)));
  }
  return spec;
}

async function drawChart(name, matches) {
  const chart = report.charts[name];
  const [plot, note] = document.getElementById(name).querySelectorAll(".plot, .note");
  const rows = chart.rows.filter((row) => matches(row.cells));
  const panels = [...new Set(rows.map((row) => row.order))];
  const shown = new Set(panels.slice(0, report.mostPanels));
  note.hidden = panels.length > 0 && panels.length === shown.size;
  note.textContent = panels.length
    ? `${shown.size} of ${panels.length} panels. Narrow the filters to see the others.`
    : "Nothing here matches the filters.";
  drawn.get(name)?.finalize();
  if (panels.length === 0) return plot.replaceChildren();
  const spec = fitted(chart, shown.size, plot.parentElement.querySelector("figcaption").clientWidth);
  spec.data = { values: rows.filter((row) => shown.has(row.order)).map((row) => ({ ...row })) };
  drawn.set(name, await vegaEmbed(plot, spec, { renderer: "svg", actions: false }));
}

async function update() {
  const thisUpdate = ++latestUpdate;
  document.body.ariaBusy = "true";
  const matches = currentFilter();
  for (const exhibit of document.querySelectorAll("details.exhibit")) filterTable(exhibit, matches);
  for (const name of Object.keys(report.charts)) {
    await drawChart(name, matches);
    await new Promise((resume) => setTimeout(resume)); // lets the page answer between charts
    if (thisUpdate !== latestUpdate) return;
  }
  document.body.ariaBusy = "false";
}

form.addEventListener("change", update);
form.addEventListener("reset", () => setTimeout(update));

// Phones report a resize whenever their address bar moves; only the width matters.
let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width) update();
  width = innerWidth;
});

await update();
