// What every report shares: tables, figures, and the list of wells to choose from.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const MOST_ROWS = 500;
const PAPER_WIDTH = 700; // pixels between the margins of A4
const download = (format, icon) => ({
  name: format,
  title: `Download as ${format.toUpperCase()}`,
  icon,
  click: (figure) => Plotly.downloadImage(figure, { format, filename: figure.id || "figure", scale: format === "png" ? 2 : 1 }),
});
const PLOT = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [[download("png", Plotly.Icons.camera), download("svg", Plotly.Icons.disk), "zoom2d", "pan2d", "resetScale2d"]],
};

new ResizeObserver(() => {
  if (matchMedia("print").matches) return;
  document.body.style.setProperty("--shown-width", `${document.body.offsetWidth}px`);
  document.body.style.setProperty("--paper-scale", Math.min(PAPER_WIDTH / document.body.offsetWidth, 1));
}).observe(document.body);

const fixed = (digits) => (value) => value.toFixed(digits);
const signed = (value) => (value > 0 ? "+" : "") + value.toFixed(2);
const percent = (value) => `${Math.round(100 * value)}%`;

const everyRow = (column) => [...column.keys()];

// Columns are [key, heading, format]; those with a format are numbers.
// Cells are only ever set as text, so nothing in a user's file can become markup.
function fillTable(table, columns, values, rows = everyRow(values[columns[0][0]])) {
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

// Lists `data.table`, first sorted by `key`, and calls show(series, about) with the chosen one of `data.wells`.
// Rows for which printed(row) is false stay off the paper.
function wellBrowser(allColumns, key, sign, show, printed = () => true) {
  const columns = allColumns.filter(([name]) => name in data.table);
  const table = byId("network");
  const text = new Intl.Collator("en", { numeric: true });
  let chosen;

  function list() {
    const wanted = byId("filter").value.toLowerCase();
    const column = data.table[key];
    const order = (a, b) => (typeof a === "string" ? text.compare(a, b) : a - b) * sign;
    const rows = everyRow(column)
      .filter((row) => data.table.well[row].toLowerCase().includes(wanted))
      .sort((a, b) => (column[a] === null) - (column[b] === null) || (column[a] === null ? 0 : order(column[a], column[b])));
    fillTable(table, columns, data.table, rows.slice(0, MOST_ROWS));
    byId("shown").textContent = rows.length > MOST_ROWS ? `The first ${MOST_ROWS} of ${rows.length} wells; sort or search for others.` : "";
    columns.forEach(([name], index) => {
      const heading = table.tHead.rows[0].cells[index];
      if (name === key) heading.ariaSort = sign > 0 ? "ascending" : "descending";
      onActivate(heading, () => {
        [key, sign] = [name, name === key ? -sign : 1];
        list();
      });
    });
    for (const line of table.tBodies[0].rows) {
      onActivate(line, () => choose(Number(line.dataset.row)));
      line.classList.toggle("on-screen", !printed(Number(line.dataset.row)));
    }
    markChosen();
  }

  function markChosen() {
    for (const line of table.tBodies[0].rows) line.classList.toggle("chosen", Number(line.dataset.row) === chosen);
  }

  async function choose(row) {
    chosen = row;
    markChosen();
    const series = await unpack(data.wells[row]);
    if (chosen !== row) return;
    show(series, (name) => data.table[name]?.[row]);
    byId("well-name").textContent = data.table.well[row];
  }

  byId("filter").oninput = list;
  list();
  choose(data.opening);
  return choose;
}

// Fills the places of sections.html. `contents` is by block number; null hides a block.
function drawBlocks(contents) {
  const decimal = (value) => (value && Math.abs(value) < 0.001 ? value.toExponential(1) : value.toFixed(3));
  for (const [number, content] of Object.entries(contents)) {
    const block = byId(`block-${number}`);
    block.hidden = !content;
    if (content?.columns) {
      const columns = content.columns.map(([key, heading, kind]) => [key, heading, { f: decimal, i: String }[kind]]);
      fillTable(block.querySelector("table"), columns, content.values);
    } else if (content) {
      Plotly.react(block.children[1], content.data, content.layout, PLOT);
    }
  }
}
