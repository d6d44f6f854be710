"use strict";

const template = JSON.parse(document.getElementById("theme").textContent);
const config = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  modeBarButtons: [["toImage", "resetScale2d"]],
  toImageButtonOptions: { scale: 2 },
};
const plots = [...document.querySelectorAll(".plot")];
const charts = new Map(plots.map((plot) => [plot, JSON.parse(plot.nextElementSibling.textContent)]));
const root = document.documentElement;

function draw(plot) {
  const chart = charts.get(plot);
  const room = plot.parentElement.clientWidth;
  const width = root.classList.contains("printing") ? room : Math.max(room, chart.leastWidth);
  const height = Math.round(Math.min(chart.height, width * (chart.aspect ?? Infinity)));
  const off = [...plot.closest("figure").querySelectorAll("[aria-pressed=false]")];
  const hidden = new Set(off.map((button) => button.dataset.group));
  const data = chart.data.map((trace) => ({ ...trace, visible: !hidden.has(trace.legendgroup) }));
  // On a touch screen, a drag must scroll the page.
  const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
  const layout = { ...structuredClone(chart.layout), template, width, height, dragmode };
  if (width < 520) {
    // On a phone, arrows and rows' names would leave no room for the points.
    layout.annotations = layout.annotations?.filter(({ name }) => name !== "arrow");
    data.filter((trace) => Array.isArray(trace.texttemplate)).forEach((t) => (t.mode = "markers"));
  }
  Object.assign(plot.style, { width: `${width}px`, height: `${height}px` });
  plot.dataset.room = room;
  return Plotly.react(plot, data, layout, config);
}

const isStale = (plot) => Number(plot.dataset.room) !== plot.parentElement.clientWidth;

// One figure at a time, so that the page scrolls while the lower ones are still being drawn.
async function drawAll() {
  for (const plot of plots) {
    if (isStale(plot)) await draw(plot);
    await new Promise((resume) => setTimeout(resume));
  }
  root.dataset.drawn = "true";
}

function setUpExplorer(figure) {
  const plot = figure.querySelector(".plot");
  const chart = charts.get(plot);
  const menus = [...figure.querySelectorAll("select")];
  const blank = chart.data;

  function choose() {
    const [x, y] = menus.map((menu) => chart.columns[menu.selectedIndex]);
    chart.layout = { ...chart.layout, xaxis: x.axis, yaxis: y.axis };
    chart.data = blank.map((trace, j) => ({
      ...trace,
      x: x.values[j],
      y: y.values[j],
      error_x: { ...trace.error_x, array: x.spreads?.[j] },
      error_y: { ...trace.error_y, array: y.spreads?.[j] },
      hovertemplate: trace.hovertemplate.replace("<extra>", (end) => x.hover.x + y.hover.y + end),
    }));
  }

  menus.forEach((menu, axis) => {
    menu.append(...chart.columns.map((column) => new Option(column.name)));
    menu.selectedIndex = chart.start[axis];
    menu.addEventListener("change", () => {
      choose();
      draw(plot);
    });
  });
  figure.querySelector(".note").textContent = chart.note;
  choose();
}

for (const button of document.querySelectorAll(".legend button")) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") === "false");
    button.closest("figure").querySelectorAll(".plot").forEach(draw);
  });
}

// The browser does not wait for figures, so they are redrawn at the paper's width beforehand.
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details:not([open])")];
  opened.forEach((details) => (details.open = true));
  root.classList.add("printing");
  plots.forEach(draw);
});
addEventListener("afterprint", () => {
  opened.forEach((details) => (details.open = false));
  root.classList.remove("printing");
  plots.forEach(draw);
});

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawAll, 150);
});

document.querySelectorAll("#explorer").forEach(setUpExplorer);
drawAll();
