"use strict";
const HEADINGS = new Map([
  ["f1", "F1"], ["macro_f1", "Macro F1"], ["vif", "VIF"], ["final_vif", "Final VIF"],
  ["p_worse", "Chance of a worse class"], ["validation_brier", "Brier"], ["cpu_seconds", "CPU seconds"],
]);
const heading = (name) =>
  HEADINGS.get(name) ?? (name.startsWith("p_") ? name.slice(2) : name[0].toUpperCase() + name.slice(1).replaceAll("_", " "));

function format(name, kind) {
  if (kind === "i") return String;
  if (kind !== "f") return undefined;
  if (name.startsWith("p_") || name === "weight") return percent;
  return name.endsWith("vif") ? (value) => (value > 1e100 ? "∞" : value.toFixed(1)) : fixed(3);
}

for (const [name, table] of Object.entries(data.tables)) {
  if (!byId(name)) continue;
  const columns = table.headings.map((column, index) => [index, heading(column), format(column, table.kinds[index])]);
  fillTable(byId(name), columns, table.values);
  byId(`${name}-more`).textContent = table.more;
}
for (const [name, figure] of Object.entries(data.figures)) {
  if (byId(`${name}-figure`)) draw({ [`${name}-figure`]: figure });
}
