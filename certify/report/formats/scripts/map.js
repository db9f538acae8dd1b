// The map and its slider. This draws what figures/cell_map.py draws, at any α.

// `us` is the marked point (u1, u2), and `cell` the one that the panel describes.
const state = { alpha: null, us: null, cell: null, tiles: [] };
const layer = (panel, name) => document.querySelector(`#map .${panel} .${name}`);

function pixels(panel, x, y) {
  const { left, top, width, height } = data.panels[panel];
  return [(left + width * x).toFixed(1), (top + height * (1 - y)).toFixed(1)];
}

const path = (panel, ...points) => "M" + points.map(([x, y]) => pixels(panel, x, y)).join(" ");
const outline = ({ x, y }) => path("square", [x[0], y[0]], [x[1], y[0]], [x[1], y[1]], [x[0], y[1]]) + "Z";

// On a plate of that colour, so that no line runs through the text.
function plated(x, y, text, colour) {
  const { numbered, letters, dark } = data.drawing;
  const [across, down] = pixels("square", x, y).map(Number);
  const width = numbered[0] * text.length + 4, height = numbered[1] - 2;
  return `<path d="M${across - width / 2},${down - height / 2}h${width}v${height}h${-width}Z" fill="${colour}"/>
    <text x="${across}" y="${down + letters / 3}" text-anchor="middle" font-size="${letters}" fill="${dark}">${text}</text>`;
}

function crossings(curves, level) {
  return curves.flatMap((line) => line.slice(1).flatMap(([x, y], i) => {
    const [fromX, fromY] = line[i];
    return (y <= level) === (fromY <= level) ? [] : [fromX + (level - fromY) / (y - fromY) * (x - fromX)];
  }));
}

// The rectangles of the square, each inside one cell: the tree of splits, run on strips.
function tile(cuts) {
  const { finest } = data.drawing;
  const edges = cuts.map((side) =>
    [...new Set([0, finest, ...side.map((x) => Math.round(x * finest))])].sort((a, b) => a - b));
  const known = data.walls.map(() => []);
  const tiles = [], stack = [[data.root, edges.map((side) => [0, side.length - 1])]];
  while (stack.length) {
    const [node, strips] = stack.pop();
    if (node < 0) {
      const [x, y] = strips.map((run, i) => run.map((edge) => edges[i][edge] / finest));
      tiles.push({ cell: ~node, x, y });
      continue;
    }
    const [member, above, below] = data.nodes[node];
    const wall = data.walls[member - 1], i = wall.track ?? 0, [first, end] = strips[i];
    const positive = (strip) => known[member - 1][strip] ??=
      sign(wall.here, valueAt(i, edges[i][strip] + edges[i][strip + 1], 2 * finest)) > 0;
    for (let start = first, stop = first + 1; stop <= end; stop++) {
      if (stop < end && positive(stop) === positive(start)) continue;
      stack.push([positive(start) ? above : below, strips.map((run, j) => (i === j ? [start, stop] : run))]);
      start = stop;
    }
  }
  return tiles;
}

const colourOf = (cell) => data.drawing.colours[data.drawing.shades[cell]];

// The cells with their walls, and their numbers, which are drawn over every line.
function drawCells(level) {
  const { numbered, light, inWall, walls: styles } = data.drawing;
  const { width: across, height: up } = data.panels.square;
  for (const wall of data.walls) wall.here = inU(wall, state.alpha);
  state.tiles = [];
  if (data.walls.some((wall) => wall.here.every((c) => c === 0n))) {
    return ["", plated(0.5, 0.5, inWall, light)];
  }
  const cuts = [[[], []], [[], []]];
  for (const { track, splits, curves } of data.walls) {
    if (track !== null) cuts[+splits][track].push(...crossings(curves, level));
  }
  state.tiles = tile(cuts[1]);
  const fills = {}, numbers = [];
  for (const each of state.tiles) {
    const { cell, x, y } = each;
    fills[colourOf(cell)] = (fills[colourOf(cell)] ?? "") + outline(each);
    const wide = (x[1] - x[0]) * across >= numbered[0] * (`${cell}`.length + 1);
    if (wide && (y[1] - y[0]) * up >= numbered[1]) {
      numbers.push(plated((x[0] + x[1]) / 2, (y[0] + y[1]) / 2, `${cell}`, colourOf(cell)));
    }
  }
  const walls = cuts.map(([xs, ys], i) => {
    const { stroke, width, opacity } = styles[i];
    const lines = [...xs.map((x) => path("square", [x, 0], [x, 1])), ...ys.map((y) => path("square", [0, y], [1, y]))];
    return `<path d="${lines.join("")}" stroke="${stroke}" stroke-width="${width}" opacity="${opacity}"/>`;
  });
  const cells = Object.entries(fills).map(([colour, d]) => `<path d="${d}" fill="${colour}"/>`);
  return [[...cells, ...walls].join(""), numbers.join("")];
}

// The critical plane u1 + u2 = α, the line of each side panel, and the square's heading.
function drawLevel(level) {
  const [p, q] = state.alpha;
  const partner = (position) => {
    const [r, s] = valueAt(0, position, 1);
    return Math.min(1, Math.max(0, positionOf(1, [p * s - r * q, q * s])));
  };
  const [high, low] = [partner(0), partner(1)];
  const [critical, heading] = layer("square", "level").children;
  critical.setAttribute("d", path("square", [low, high], [high, low]));
  heading.replaceChildren(heading.firstChild, ` = ${written(state.alpha)}`);
  layer("below", "level path")?.setAttribute("d", path("below", [0, level], [1, level]));
  layer("beside", "level path")?.setAttribute("d", path("beside", [level, 0], [level, 1]));
}

function drawSelection() {
  const { dark } = data.drawing;
  const d = state.tiles.filter(({ cell }) => cell === state.cell).map(outline).join("");
  let marks = `<path d="${d}" fill="#fff" fill-opacity="0.2" stroke="${dark}" stroke-width="2.5"/>`;
  if (state.us) {
    const [x, y] = pixels("square", ...state.us.map((u, i) => positionOf(i, u)));
    marks += `<circle cx="${x}" cy="${y}" r="4" fill="#fff" stroke="${dark}" stroke-width="2"/>`;
  }
  layer("square", "selection").innerHTML = marks;
}

// The slider shows the last stop that is not past α. It is set from the state, never the reverse.
function showSlider() {
  const slider = byId("alpha");
  slider.value = data.stops.findLastIndex((stop) => atMost(rational(stop), state.alpha));
  slider.setAttribute("aria-valuetext", written(state.alpha));
  byId("alpha-value").textContent = written(state.alpha);
}

const wallsMove = data.walls?.some((wall) => wall.terms.some((term) => term[1] > 0));

function setAlpha(alpha) {
  state.alpha = alpha;
  showSlider();
  if (data.overlays) {
    for (const [panel, marks] of Object.entries(data.overlays[byId("alpha").value])) {
      layer(panel, "overlay").innerHTML = marks;
    }
    return;
  }
  const level = positionOf(2, alpha);
  drawLevel(level);
  if (wallsMove || !state.tiles.length) {
    [layer("square", "cells").innerHTML, layer("square", "numbers").innerHTML] = drawCells(level);
  }
}

if (data.stops) {
  Object.assign(byId("alpha"), { min: 0, max: data.stops.length - 1 });
  byId("alpha").addEventListener("input", ({ target }) => setAlpha(rational(data.stops[target.value])));
  addEventListener("pageshow", showSlider);
  setAlpha(rational(data.stops[data.start]));
}

