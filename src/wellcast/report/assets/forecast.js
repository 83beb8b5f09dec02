"use strict";
const NETWORK = [
  ["well", "Well"], ["last_date", "Last reading"], ["last_level", "Last level", fixed(2)],
  ["final_level", "At horizon", fixed(2)], ["final_lower_80", "80% from", fixed(2)], ["final_upper_80", "to", fixed(2)],
  ["change", "Change", signed], ["skill", "Skill", percent], ["readings", "Readings", fixed(0)],
  ["best_model", "Best model"], ["note", "Note"],
];
const RANKING = [
  ["ranking_model", "Model"], ["ranking_rank", "Rank", fixed(0)], ["ranking_edas", "EDAS", fixed(3)],
  ["ranking_weight", "Weight", percent],
  ...["R", "IOA", "NSE", "RMSE", "MAE", "MAD"].map((name) => [`ranking_${name.toLowerCase()}`, name, fixed(3)]),
  ["ranking_skill", "Skill", percent],
];
const FLAGS = [["flag_date", "Date"], ["flag_level", "Level", String], ["flag_flag", "Flag"], ["flag_reason", "Reason"]];

wellBrowser(NETWORK, "change", -data.drier, (series, about) => {
  const tested = series.ranking_model?.length > 0;
  byId("well-note").textContent = [
    about("status") === "skipped" ? `Not forecast: ${about("note")}.` : about("note") && `Note: ${about("note")}.`,
    tested && `In the backtest its 80% interval held ${percent(about("coverage_80"))} of the readings.`,
    about("verified_leads") < series.forecast_date.length &&
      `Its record verifies ${about("verified_leads")} of the ${series.forecast_date.length} steps ahead.`,
  ].filter(Boolean).join(" ");
  byId("cleaned").textContent = `Readings set aside: ${about("removed")}. Steps filled: ${about("filled")}.`;
  byId("flags").hidden = !series.flag_flag.length;
  fillTable(byId("flags"), FLAGS, series);
  if (byId("backtest")) byId("backtest").hidden = !tested;
  if (tested) fillTable(byId("ranking"), RANKING, series);
  draw(tested ? data.wellFigures : { hydrograph: data.wellFigures.hydrograph }, series);
  drawBlocks(series.blocks);
});
draw(data.networkFigures);
drawBlocks(data.blocks);
