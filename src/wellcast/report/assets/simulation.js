"use strict";
const CHANGE = [["change", "Change", signed], ["change_lower_95", "95% from", signed], ["change_upper_95", "to", signed]];
const FIT = ["NSE", "R", "RMSE", "MAE"].map((name) => [name.toLowerCase(), name, fixed(3)]);
const NETWORK = [
  ["well", "Well"], ...CHANGE, ["readings", "Readings", fixed(0)], ...FIT, ["coverage_95", "95% held", percent],
  ["share_weather", "Weather", percent], ["share_pumping", "Pumping", percent], ["share_river", "River", percent],
  ["share_unexplained", "Unexplained", percent], ["note", "Note"],
];
const TABLES = {
  effects: ["effect", [["scenario", "Scenario"], ...CHANGE, ["note", "Note"]]],
  scores: ["score", [["model", "Model"], ["weight", "Weight", percent], ...FIT, ["coverage_80", "80% held", percent], ["coverage_95", "95% held", percent]]],
  sensitivity: ["bias", [["model", "Model"], ["pumping", "Pumping times", fixed(1)], ...FIT]],
};

wellBrowser(NETWORK, "change" in data.table ? "change" : "well", 1, (series, about) => {
  byId("well-note").textContent = about("note") && `${series.date ? "Note" : "Not simulated"}: ${about("note")}.`;
  byId("details").hidden = !series.date;
  if (!series.date) return;
  for (const [id, [prefix, columns]] of Object.entries(TABLES)) {
    if (byId(id)) fillTable(byId(id), columns.map(([key, ...rest]) => [`${prefix}_${key}`, ...rest]), series);
  }
  const figures = structuredClone(data.figures);
  for (const figure of Object.values(figures)) figure.data = figure.data.filter((trace) => trace.bind.y in series);
  draw(figures, series);
});
