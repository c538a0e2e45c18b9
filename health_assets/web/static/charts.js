// Draws the server's series with Plotly. A null is a gap, and stays one.
const charts = JSON.parse(document.querySelector("#series").textContent);

// A closed shape for each run of days that has both edges.
function outline(dates, low, high) {
  const x = [], y = [];
  let run = [];
  for (let day = 0; day <= dates.length; day++) {
    if (low[day] != null && high[day] != null) {
      run.push(day);
    } else if (run.length) {
      const back = [...run].reverse();
      x.push(...[...run, ...back].map((at) => dates[at]), null);
      y.push(...run.map((at) => low[at]), ...back.map((at) => high[at]), null);
      run = [];
    }
  }
  return { x, y };
}

// Seconds as "4:55" or "1:40:00".
function clock(seconds) {
  return new Date(Math.round(seconds) * 1000).toISOString().slice(11, 19).replace(/^[0:]+(?=\d+:)/, "");
}

// Round times as ticks, with the faster ones at the top.
function timeAxis(chart) {
  const known = [chart.readings, ...chart.behind].flatMap((each) => [...each.values, ...(each.upper ?? [])]).filter(Boolean);
  const low = Math.min(...known), high = Math.max(...known);
  const step = [5, 10, 15, 30, 60, 120, 300].find((size) => (high - low) / size <= 5) ?? 600;
  const first = Math.floor(low / step);
  const tickvals = Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
  return { tickvals, ticktext: tickvals.map((at) => `${clock(at)} `), autorange: "reversed" };
}

function trace(chart, series, colour, ink) {
  const { dates } = chart, { kind, name, values } = series;
  const figure = chart.is_time ? "%{customdata}" : `%{y:,.${chart.decimals}~f} `;
  const customdata = chart.is_time ? values.map((value) => value && clock(value)) : undefined;
  const common = { name, x: dates, y: values, customdata, hovertemplate: `${name} ${figure}${chart.unit}<extra></extra>` };
  if (kind === "bar") {
    // Against a limit, the bars that fall short of it stand out.
    const limit = chart.behind.find((each) => each.kind === "limit")?.values;
    const color = values.map((value, at) => (!limit || value < limit[at] ? colour : `${colour}70`));
    return { ...common, type: "bar", marker: { color, line: { width: 0 } } };
  }
  if (kind === "limit") {
    return { ...common, mode: "lines", line: { color: ink, width: 1.2, dash: "dot", shape: "hvh" } };
  }
  if (kind === "band") {
    return { ...outline(dates, values, series.upper), mode: "none", fill: "toself", fillcolor: `${colour}2e`, hoverinfo: "skip" };
  }
  if (kind === "dots") {
    return { ...common, mode: "markers", marker: { color: `${colour}a0`, size: dates.length > 120 ? 4 : 6 } };
  }
  const alone = (at) => values[at - 1] == null && values[at + 1] == null;
  const size = values.map((_, at) => (dates.length < 40 && series === chart.readings ? 5 : alone(at) ? 4 : 0));
  const line = { color: colour, width: dates.length > 120 ? 1.2 : 1.8 };
  return { ...common, mode: "lines+markers", line, marker: { color: colour, size, opacity: 1, line: { width: 0 } } };
}

function draw(chart) {
  const element = document.querySelector(`#${chart.name} .plot`);
  const style = getComputedStyle(element);
  const [colour, soft, line, card, ink] = ["series", "soft", "line", "card", "ink"].map((name) =>
    style.getPropertyValue(`--${name}`).trim());
  const axis = { fixedrange: true, zeroline: false, automargin: true };
  const margin = (chart.weekly ? 4 : 0.7) * 864e5;
  const range = [Date.parse(chart.dates[0]) - margin, Date.parse(chart.dates.at(-1)) + margin]
    .map((moment) => new Date(moment).toISOString());
  // Plotly would put weekly ticks on Sundays.
  const step = Math.ceil(chart.dates.length / 5);
  const mondays = chart.weekly && chart.dates.length < 29 ? chart.dates.filter((_, at) => at % step === 0) : undefined;
  const layout = {
    margin: { l: 36, r: 4, t: 10, b: 24 },
    font: { family: style.fontFamily, size: 11, color: soft },
    paper_bgcolor: card, plot_bgcolor: card, showlegend: false, bargap: chart.dates.length > 120 ? 0 : 0.25,
    separators: ".,", hovermode: "x unified", dragmode: false,
    hoverlabel: { bgcolor: card, bordercolor: line, font: { color: ink, size: 12 } },
    xaxis: {
      ...axis, type: "date", range, showgrid: false, nticks: 6, tickvals: mondays, spikethickness: 1, spikecolor: soft,
      tickformat: range[1].slice(0, 4) - range[0].slice(0, 4) > 4 ? "%Y"
        : Date.parse(range[1]) - Date.parse(range[0]) > 200 * 864e5 ? "%b %Y" : "%-d %b",
      hoverformat: `${chart.weekly ? "Week of" : "%a"} %-d %b %Y`,
    },
    yaxis: { ...axis, gridcolor: line, nticks: 6, ticksuffix: " ", tickformat: ",~f", rangemode: chart.from_zero ? "tozero" : "normal" },
  };
  if (chart.is_time) Object.assign(layout.yaxis, timeAxis(chart));
  const traces = [...chart.behind, chart.readings].map((series) => trace(chart, series, colour, ink));
  return Plotly.react(element, traces, layout, { displayModeBar: false, responsive: true });
}

for (const chart of charts) {
  draw(chart).then((plot) => plot.on("plotly_click", ({ points }) => {
    // On a touch screen, a tap is the only way to read a value.
    if (!matchMedia("(hover: hover)").matches) return;
    location.href = `${chart.weekly ? "week" : "day"}?date=${points[0].x.slice(0, 10)}`;
  }));
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => charts.forEach(draw));
