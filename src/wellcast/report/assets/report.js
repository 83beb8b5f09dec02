"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const MOST_ROWS = 500;
const PLOT = { responsive: true, displaylogo: false, modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]] };

const fixed = (digits) => (value) => value.toFixed(digits);
const signed = (value) => (value > 0 ? "+" : "") + value.toFixed(2);
const percent = (value) => `${Math.round(100 * value)}%`;

// Columns are [key, heading, format]; those with a format are numbers.
const NETWORK = [
  ["well", "Well"], ["last_date", "Last reading"], ["last_level", "Last level", fixed(2)],
  ["final_level", "At horizon", fixed(2)], ["final_lower_80", "80% from", fixed(2)], ["final_upper_80", "to", fixed(2)],
  ["change", "Change", signed], ["skill", "Skill", percent], ["readings", "Readings", fixed(0)],
  ["best_model", "Best model"], ["note", "Note"],
].filter(([key]) => key in data.table);
const RANKING = [
  ["ranking_model", "Model"], ["ranking_rank", "Rank", fixed(0)], ["ranking_edas", "EDAS", fixed(3)],
  ["ranking_weight", "Weight", percent],
  ...["R", "IOA", "NSE", "RMSE", "MAE", "MAD"].map((name) => [`ranking_${name.toLowerCase()}`, name, fixed(3)]),
  ["ranking_skill", "Skill", percent],
];
const FLAGS = [["flag_date", "Date"], ["flag_level", "Level", String], ["flag_flag", "Flag"], ["flag_reason", "Reason"]];

const state = { chosen: data.opening, key: "well", sign: 1 };
const everyRow = (column) => [...column.keys()];

// Cells are only ever set as text, so nothing in a user's file can become markup.
function fillTable(table, columns, values, rows) {
  table.replaceChildren();
  const head = table.createTHead().insertRow();
  const body = table.createTBody();
  for (const [, heading, format] of columns) {
    head.append(Object.assign(document.createElement("th"), { textContent: heading, className: format ? "number" : "" }));
  }
  for (const row of rows) {
    const line = body.insertRow();
    line.dataset.row = row;
    for (const [key, , format] of columns) {
      const value = values[key][row];
      const text = value === null ? "" : format ? format(value) : value;
      Object.assign(line.insertCell(), { textContent: text, title: text, className: format ? "number" : "" });
    }
  }
}

function onActivate(element, action) {
  element.tabIndex = 0;
  element.onclick = action;
  element.onkeydown = (event) => event.key === "Enter" && action();
}

function showNetwork() {
  const wanted = byId("filter").value.toLowerCase();
  const column = data.table[state.key];
  const text = new Intl.Collator("en", { numeric: true });
  const order = (a, b) => (typeof a === "string" ? text.compare(a, b) : a - b) * state.sign;
  const rows = everyRow(column)
    .filter((row) => data.table.well[row].toLowerCase().includes(wanted))
    .sort((a, b) => (column[a] === null) - (column[b] === null) || (column[a] === null ? 0 : order(column[a], column[b])));
  const table = byId("network");
  fillTable(table, NETWORK, data.table, rows.slice(0, MOST_ROWS));
  byId("shown").textContent = rows.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${rows.length} wells; sort or search for others.` : "";
  NETWORK.forEach(([key], index) => {
    const heading = table.tHead.rows[0].cells[index];
    if (key === state.key) heading.ariaSort = state.sign > 0 ? "ascending" : "descending";
    onActivate(heading, () => {
      Object.assign(state, { key, sign: key === state.key ? -state.sign : 1 });
      showNetwork();
    });
  });
  for (const line of table.tBodies[0].rows) onActivate(line, () => showWell(Number(line.dataset.row)));
  markChosen();
}

function markChosen() {
  for (const line of byId("network").tBodies[0].rows) line.classList.toggle("chosen", Number(line.dataset.row) === state.chosen);
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function draw(figures, series) {
  for (const [id, figure] of Object.entries(structuredClone(figures))) {
    for (const trace of figure.data) {
      for (const [attribute, key] of Object.entries(trace.bind ?? {})) trace[attribute] = series[key];
    }
    Plotly.react(id, figure.data, figure.layout, PLOT);
  }
}

async function showWell(row) {
  state.chosen = row;
  markChosen();
  const series = await unpack(data.wells[row]);
  if (state.chosen !== row) return;
  const about = (key) => data.table[key]?.[row];
  const tested = series.ranking_model?.length > 0;
  byId("well-note").textContent = [
    about("status") === "skipped" ? `Not forecast: ${about("note")}.` : about("note") && `Note: ${about("note")}.`,
    tested && `In the backtest its 80% interval held ${percent(about("coverage_80"))} of the readings.`,
    about("verified_leads") < series.forecast_date.length &&
      `Its record verifies ${about("verified_leads")} of the ${series.forecast_date.length} steps ahead.`,
  ].filter(Boolean).join(" ");
  byId("cleaned").textContent = `Readings set aside: ${about("removed")}. Steps filled: ${about("filled")}.`;
  byId("flags").hidden = !series.flag_flag.length;
  fillTable(byId("flags"), FLAGS, series, everyRow(series.flag_flag));
  if (byId("backtest")) byId("backtest").hidden = !tested;
  if (tested) fillTable(byId("ranking"), RANKING, series, everyRow(series.ranking_model));
  draw(tested ? data.wellFigures : { hydrograph: data.wellFigures.hydrograph }, series);
  byId("well-name").textContent = about("well");
}

byId("filter").oninput = showNetwork;
showNetwork();
showWell(state.chosen);
draw(data.networkFigures);
