"use strict";
// A few hundred paths cannot show that anything is certain.
const chance = (value) => (value > 0.99 ? ">99%" : value < 0.01 ? "<1%" : percent(value));
const NETWORK = [
  ["watch_rank", "#", fixed(0)], ["well", "Well"], ["group", "Area"], ["risk", "Risk"], ["p_cross", "Chance", chance],
  ["cross_date", "Likely date"], ["last_date", "Last reading"], ["last_level", "Level", fixed(2)], ["trend", "Trend", signed],
  ["change", "Change", signed], ["sgi_now", "SGI", fixed(1)], ["note", "Note"],
];
const GROUPS = [
  ["group", "Area"], ["wells", "Wells", fixed(0)], ["dry", "Dry", fixed(0)], ["silent", "Silent", fixed(0)],
  ["lost_near_driest", "Lost near their lowest", fixed(0)], ["trend", "Median trend", signed], ["change", "Mean change", signed],
  ["change_lower_80", "from", signed], ["change_upper_80", "to", signed], ["crossings", "Crossings", fixed(0)],
  ["crossings_lower_80", "from", fixed(0)], ["crossings_upper_80", "to", fixed(0)],
];
const YEARS = [
  ["year_year", "Year", fixed(0)], ["year_mean_level", "Mean level", fixed(2)], ["year_lowest_sgi", "Lowest SGI", fixed(1)],
  ["year_p_cross_in", "First crosses in that year", chance], ["year_p_cross_by", "Has crossed by its end", chance],
];
const RANKING = [
  ["ranking_model", "Model"], ["ranking_rank", "Rank", fixed(0)], ["ranking_edas", "EDAS", fixed(3)],
  ["ranking_weight", "Weight", percent],
  ...["R", "IOA", "NSE", "RMSE", "MAE", "MAD"].map((name) => [`ranking_${name.toLowerCase()}`, name, fixed(3)]),
  ["ranking_skill", "Skill", percent],
];
const FLAGS = [["flag_date", "Date"], ["flag_level", "Level", String], ["flag_flag", "Flag"], ["flag_reason", "Reason"]];

const choose = wellBrowser(NETWORK, "watch_rank", 1, (series, about) => {
  const tested = series.ranking_model?.length > 0;
  byId("well-note").textContent = [
    about("status") === "skipped" ? `Not forecast: ${about("note")}.` : about("note") && `Note: ${about("note")}.`,
    about("risk") === "beyond threshold" ? `It is already beyond its threshold of ${about("threshold")}.` : about("cross_date") &&
      `It has a ${chance(about("p_cross"))} chance of passing ${about("threshold")}; if it does, most likely between ${about("cross_earliest")} and ${about("cross_latest")}.`,
    about("trend") !== null &&
      `Its trend is ${signed(about("trend"))} a year (95% interval ${signed(about("trend_lower_95"))} to ${signed(about("trend_upper_95"))}).`,
    about("latest_reading") && `The latest reading was ${about("latest_reading")}.`,
    tested && `In the backtest its 80% interval held ${percent(about("coverage_80"))} of the readings.`,
    about("verified_leads") < series.forecast_date.length &&
      `Its record verifies ${about("verified_leads")} of the ${series.forecast_date.length} steps ahead.`,
  ].filter(Boolean).join(" ");
  byId("cleaned").textContent = `Readings set aside: ${about("removed")}. Steps filled: ${about("filled")}.`;
  byId("years").hidden = !series.year_year.length;
  fillTable(byId("years"), YEARS.filter(([key]) => key in series), series);
  byId("flags").hidden = !series.flag_flag.length;
  fillTable(byId("flags"), FLAGS, series);
  if (byId("backtest")) byId("backtest").hidden = !tested;
  if (tested) fillTable(byId("ranking"), RANKING, series);
  draw(tested ? data.wellFigures : { hydrograph: data.wellFigures.hydrograph }, series);
  drawBlocks(series.blocks);
}, (row) => !data.unprinted.includes(data.table.risk[row]));
fillTable(byId("groups"), GROUPS.filter(([key]) => key in data.groups), data.groups);
draw(data.networkFigures);
byId("risk-map")?.on("plotly_click", ({ points }) => {
  choose(points[0].customdata);
  byId("well-name").scrollIntoView({ behavior: "smooth" });
});
drawBlocks(data.blocks);
