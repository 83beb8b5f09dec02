"use strict";
const NETWORK = [
  ["well", "Well"], ["grade", "Grade"], ["first_date", "From"], ["last_date", "To"], ["readings", "Readings", fixed(0)],
  ["set_aside", "Set aside", fixed(0)], ["coverage", "Coverage", percent], ["reasons", "Reasons"],
];
const FLAGS = [
  ["spell_date", "Date"], ["spell_until", "Until"], ["spell_count", "Readings", fixed(0)], ["spell_spelt", "Level", String],
  ["spell_flag", "Flag"], ["spell_reason", "Reason"],
];
const FIELDS = ["well", "date", "until", "level", "decision"];
const overrules = data.overrules.map(([well, date, until, level, decision]) =>
  ({ well, date, until: level === null ? until : "", level: level ?? "", decision }));
let unsaved = false;
let well;

function addChoice(table, heading, choices, current, onChoice) {
  table.tHead.rows[0].prepend(Object.assign(document.createElement("th"), { textContent: heading }));
  for (const line of table.tBodies[0].rows) {
    const row = Number(line.dataset.row);
    const cell = line.insertCell(0);
    if (current(row) === null) continue;
    const select = Object.assign(document.createElement("select"), { ariaLabel: heading });
    select.append(...Object.entries(choices).map(([value, text]) => new Option(text, value)));
    select.value = current(row);
    select.onchange = () => onChoice(row, select.value);
    cell.append(select);
  }
}

const sameReadings = (one) => (other) => FIELDS.slice(0, -1).every((field) => String(one[field]) === String(other[field]));

function decide(readings, decision) {
  const earlier = overrules.findIndex(sameReadings(readings));
  overrules.splice(earlier < 0 ? overrules.length : earlier, 1, ...(decision ? [{ ...readings, decision }] : []));
  unsaved = true;
  listDecisions();
}

function listDecisions() {
  const { name, series } = well;
  const spell = (row) => {
    const until = series.spell_until[row];
    return { well: name, date: series.spell_date[row], until, level: until ? "" : series.spell_spelt[row] };
  };
  const decided = (row) => (series.spell_flag[row] === "unreadable" ? null : overrules.find(sameReadings(spell(row)))?.decision ?? "");
  fillTable(byId("flags"), FLAGS, series);
  addChoice(byId("flags"), "Overrule", { "": "", keep: "keep as read", remove: "remove" }, decided, (row, to) => decide(spell(row), to));

  const columns = Object.fromEntries(FIELDS.map((field) => [field, overrules.map((each) => each[field])]));
  const choices = { keep: "keep as read", remove: "remove", shift: "new datum from here", "": "(withdraw)" };
  fillTable(byId("overrules"), [["well", "Well"], ["date", "Date"], ["until", "Until"], ["level", "Level"]], columns);
  addChoice(byId("overrules"), "Decision", choices, (row) => overrules[row].decision, (row, to) => decide(overrules[row], to));
  byId("overrules").hidden = byId("save").disabled = !overrules.length;
}

byId("save").onclick = () => {
  // The apostrophe keeps a spreadsheet from running a well's name as a formula.
  const cell = (value) => `"${String(value).replace(/^(?=[=+\-@])(?![+-]?[\d.]+$)/, "'").replaceAll('"', '""')}"`;
  const lines = [FIELDS, ...overrules.map((each) => FIELDS.map((field) => cell(each[field])))];
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\n"), "\n"], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "overrules.csv" }).click();
  unsaved = false;
};
window.onbeforeunload = (event) => void (unsaved && event.preventDefault());

wellBrowser(NETWORK, "grade", -1, (series, about) => {
  well = { name: about("well"), series };
  byId("well-note").textContent = `Grade ${about("grade")}: ${about("reasons")}.`;
  const spells = series.spell_flag.length;
  byId("flags-note").textContent = !spells ? "None." : spells < MOST_ROWS ? "" : `The first ${spells}; flags.csv has them all.`;
  byId("flags").hidden = !spells;
  listDecisions();
  draw(data.figures, series);
  byId("hydrograph").removeAllListeners("plotly_click");
  byId("hydrograph").on("plotly_click", ({ points: [point] }) => {
    if (point.curveNumber === 0) decide({ well: well.name, date: series.date[point.pointNumber], until: "", level: "" }, "remove");
  });
});
