// Draws the figures that the server built, in the page's own colours. Plotly is fetched after the page is readable.
const COLOUR = /^var\((--[\w-]+)\)$/;
const CONFIG = { displayModeBar: false, responsive: true, showTips: false };

function figureOf(chart) {
  const theme = getComputedStyle(document.documentElement);
  const resolved = (value) => value.replace(COLOUR, (_, name) => theme.getPropertyValue(name).trim());
  // Only settings that hold colours are looked at, since a player may be called anything.
  return JSON.parse(chart.querySelector("script").textContent, (key, value) => {
    if (key === "colorscale") return value.map(([at, colour]) => [at, resolved(colour)]);
    return key.endsWith("color") && typeof value === "string" ? resolved(value) : value;
  });
}

function draw(chart) {
  const plot = chart.querySelector("div") ?? chart.appendChild(document.createElement("div"));
  const { data, layout } = figureOf(chart);
  return Plotly.react(plot, data, layout, CONFIG);
}

async function drawAll() {
  for (const chart of document.querySelectorAll(".chart")) {
    if (chart.closest("details:not([open])")) continue; // it has no width until it is unfolded
    await draw(chart);
    await new Promise((resolve) => setTimeout(resolve)); // so that the page answers taps between charts
  }
}

const script = document.createElement("script");
script.src = document.querySelector("[data-plotly]").dataset.plotly;
script.addEventListener("load", () => {
  drawAll();
  document.querySelector(".more-panels")?.addEventListener("toggle", drawAll);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
});
script.addEventListener("error", () => {
  for (const chart of document.querySelectorAll(".chart")) {
    chart.hidden = true;
    chart.parentElement.querySelector("details").open = true;
  }
});
document.head.append(script);
