// Draws each <figure data-chart> with Chart.js. The attribute holds {series, start, end, currency}.
// A series is {name, until, points}; a point is {at, value, sale, out}, and holds until the next one.
const DAY = 86_400_000;
// British English alone shortens September to four letters, and the server writes three.
const dates = (options) => (at) => new Date(at).toLocaleDateString("en-GB", { timeZone: "UTC", ...options }).replace("Sept", "Sep");
const fullDay = dates({ day: "numeric", month: "short", year: "numeric" });
const shortDay = dates({ day: "numeric", month: "short" });
const month = dates({ month: "short", year: "numeric" });

function colour(parent, variable) {
  // Only a computed style resolves light-dark().
  const probe = parent.appendChild(document.createElement("i"));
  probe.style.color = `var(${variable})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

function calendarTicks(axis) {
  const most = Math.max(2, Math.floor(axis.chart.width / 95));
  const days = (axis.max - axis.min) / DAY;
  const values = [];
  if (days > 75) {
    const step = Math.ceil(days / 30.5 / most);
    const first = new Date(axis.min);
    for (let n = 1, at; (at = Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + n)) <= axis.max; n += step) values.push(at);
  } else {
    const step = Math.ceil(days / most) * DAY;
    for (let at = Math.ceil(axis.min / DAY) * DAY; at <= axis.max; at += step) values.push(at);
  }
  axis.ticks = values.map((value) => ({ value }));
}

// Gives every series a point at every moment, so that one tooltip lists all shops.
function aligned({ points, until }, moments) {
  let next = 0;
  return moments.map((x) => {
    if (x > Date.parse(until)) return { x, y: null };
    const before = next;
    while (next < points.length && Date.parse(points[next].at) <= x) next++;
    // A line runs on to the moment at which its offer was found to be gone.
    const ended = next > before && before > 0 && points[next - 1].value === null;
    const shown = points[(ended ? before : next) - 1];
    return { ...shown, x, y: shown?.value == null ? null : Number(shown.value), own: next > before && !ended, ended };
  });
}

function dataset(series, ink, moments, level) {
  const data = aligned(series, moments);
  const isBrief = moments.at(-1) - moments[0] < DAY;
  const marked = ({ raw }) => raw?.own && (raw.sale || raw.out);
  return {
    label: series.name,
    data,
    stepped: !level,
    borderColor: ink,
    backgroundColor: ink,
    borderWidth: 2.25,
    clip: 8,
    pointStyle: ({ raw }) => (raw?.out ? "crossRot" : raw?.sale ? "triangle" : "circle"),
    pointRotation: ({ raw }) => (raw?.sale && !raw.out ? 180 : 0),
    pointRadius: (point) => (marked(point) ? 6 : point.raw?.own ? (isBrief ? 5 : 2.5) : 0),
    pointBorderWidth: ({ raw }) => (raw?.out ? 2.5 : 1),
    pointHoverRadius: 6,
    segment: {
      borderDash: ({ p0DataIndex }) => (data[p0DataIndex].out ? [2, 5] : undefined),
      borderColor: ({ p0DataIndex }) => (data[p0DataIndex].ended ? "transparent" : undefined),
    },
  };
}

function draw(figure) {
  const { series, start, end, currency } = JSON.parse(figure.dataset.chart);
  const level = "level" in figure.dataset;
  const buttons = figure.querySelectorAll(".legend button");
  const [first, last] = [Date.parse(start), Date.parse(end)];
  const inside = series.flatMap(({ points, until }) => [until, ...points.map(({ at }) => at)]).map(Date.parse).filter((at) => at > first && at < last);
  const moments = [...new Set([first, ...inside, last])].sort((a, b) => a - b);
  const margin = last - first < 2 * DAY ? DAY : 0;
  const style = currency ? { style: "currency", currency } : {};
  const amount = new Intl.NumberFormat("en", { ...style, maximumFractionDigits: level ? 1 : 4 }).format;
  const tick = new Intl.NumberFormat("en", { ...style, maximumFractionDigits: 3, trailingZeroDisplay: "stripIfInteger" }).format;
  const [line, muted] = [colour(figure, "--line"), colour(figure, "--muted")];
  const canvas = figure.querySelector("canvas");
  Chart.getChart(canvas)?.destroy();
  Chart.defaults.color = muted;
  Chart.defaults.font.family = getComputedStyle(figure).fontFamily;
  const chart = new Chart(canvas, {
    type: "line",
    data: { datasets: series.map((one, index) => dataset(one, colour(buttons[index], "--series"), moments, level)) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { right: 8 } },
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          type: "linear",
          min: first - margin,
          max: last + margin,
          afterBuildTicks: calendarTicks,
          ticks: { maxRotation: 0, callback: (at) => (last + 2 * margin - first > 75 * DAY ? month : shortDay)(at) },
          grid: { display: false },
          border: { color: line },
        },
        y: {
          grace: "8%",
          afterDataLimits: (axis) => (axis.min = Math.max(0, axis.min)),
          ticks: { maxTicksLimit: 7, callback: (value) => tick(value) },
          grid: { color: (at) => (level && at.tick.value === 100 ? muted : line) },
          border: { display: false },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          padding: 10,
          boxPadding: 4,
          filter: ({ raw }) => raw.y !== null,
          itemSort: (a, b) => a.raw.y - b.raw.y,
          callbacks: {
            title: ([item]) => (item ? fullDay(item.raw.x) : ""),
            label: ({ dataset, raw }) =>
              [
                `${dataset.label}: ${amount(raw.y)}`,
                raw.currency && raw.currency !== currency && `converted from ${raw.price} ${raw.currency}`,
                raw.sale && "on sale",
                raw.out_because,
                raw.ended && "until then",
              ].filter(Boolean).join(", "),
          },
        },
      },
    },
  });
  buttons.forEach((button, index) => {
    const show = (visible) => {
      button.setAttribute("aria-pressed", visible);
      chart.setDatasetVisibility(index, visible);
      chart.update();
    };
    button.onclick = () => show(!chart.isDatasetVisible(index));
    if (button.getAttribute("aria-pressed") === "false") show(false);
  });
}

const drawAll = () => document.querySelectorAll("[data-chart]").forEach(draw);
document.fonts.ready.then(drawAll);
addEventListener("themechange", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
