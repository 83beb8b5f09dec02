"use strict";
const POSITION = [["well", "Well"], ...["lon", "lat", "x", "y"].map((axis) => [axis, axis, String])];
const CRITERIA = [["mse", "MSE"], ["rmse", "RMSE"], ["r2", "R²"], ["mae", "MAE"]];
const COLUMNS = {
  scores: [
    ["quantity", "Quantity"], ["covariates", "Covariates"], ["validation", "Hidden"], ["model", "Model"],
    ["weight", "Weight", percent], ...CRITERIA.slice(1).map(([key, heading]) => [key, heading, fixed(2)]),
    ["coverage_80", "In the 80%", percent], ["coverage_95", "In the 95%", percent],
  ],
  worst: [POSITION[0], ["level", "Level", fixed(2)], ["predicted", "Predicted", fixed(2)], ["residual", "Residual", signed]],
  "left-out": [...POSITION, ["line", "Line", fixed(0)], ["level", "Level", String], ["reason", "Reason"]],
  comparison: [
    ["model", "Model"],
    ...["train", "test"].flatMap((part) => CRITERIA.map(([key, heading]) => [`${part}_${key}`, `${heading}, ${part}`, fixed(3)])),
    ["trials", "Trials", fixed(0)], ["seconds", "CPU s", fixed(1)], ["settings", "Settings"],
  ],
  features: [["feature", "Feature"], ["r", "Correlation with the level", fixed(3)], ["kept", "Selection"]],
};

for (const [id, values] of Object.entries(data.tables)) {
  fillTable(byId(id), COLUMNS[id].filter(([key]) => key in values), values);
}
unpack(data.series).then((series) => draw(data.figures, series));
