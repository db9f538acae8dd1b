// The map's slider and the choice of a cell. Floats place the lines of the picture; every sign
// that is shown, and the cell that a click is in, comes from exact arithmetic on BigInt.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { LEFT, TOP, SIDE, GAP, WIDE, DEEP, NUMBERED } = data.layout;
const RIGHT = LEFT + SIDE, BOTTOM = TOP + SIDE, FINEST = 2 ** 14, PAGE = 100, DARK = "#1f2430";
const MOVES = data.walls.some((wall) => wall.terms.some((term) => term[1] > 0));
const svg = byId("map").querySelector("svg");
const layer = (name) => svg.querySelector(`.${name}`);
const state = { alpha: null, cell: null, spot: null, tiles: [] };

// A rational is a pair of BigInt, the second positive.
const rational = (text) => [...text.split("/"), "1"].slice(0, 2).map(BigInt);
const uAt = (part, whole) => [BigInt(3 * whole + part), BigInt(12 * whole)];
const approximate = ([p, q]) => Number((p << 50n) / q) / 2 ** 50;
const uPosition = (u) => 12 * approximate(u) - 3;
const alphaPosition = (alpha) => 6 * approximate(alpha) - 3;
const shortened = (text) =>
  text.replace(/\d{41,}/g, (d) => `${d.slice(0, 5)}[${d.length - 10} digits]${d.slice(-5)}`);

function written([p, q]) {
  let [a, b] = [p, q];
  while (b) [a, b] = [b, a % b];
  return shortened(`${p / a}/${q / a}`);
}

const named = (theta) => `<math><mi>θ</mi></math> = (${theta.map(written).join(", ")})`;

// A positive multiple of a wall at this α: its coefficients of u⁰, u¹, ...
function inU(wall, [p, q]) {
  const degree = Math.max(...wall.terms.map((term) => term[1]));
  const coefficients = Array(Math.max(...wall.terms.map((term) => term[0])) + 1).fill(0n);
  for (const [i, j, c] of wall.terms) coefficients[i] += c * p ** BigInt(j) * q ** BigInt(degree - j);
  return coefficients;
}

function sign(coefficients, [p, q]) {
  let value = 0n, scale = 1n;
  for (let i = coefficients.length - 1; i >= 0; i--, scale *= q) value = value * p + coefficients[i] * scale;
  return (value > 0n) - (value < 0n);
}

// ---- The picture ----

const across = (x) => (LEFT + SIDE * x).toFixed(1);
const up = (y) => (BOTTOM - SIDE * y).toFixed(1);
const outline = ({ x, y }) => `M${across(x[0])},${up(y[0])}H${across(x[1])}V${up(y[1])}H${across(x[0])}Z`;

function crossings(curves, level) {
  return curves.flatMap((line) => line.slice(1).flatMap(([x, y], i) => {
    const [fromX, fromY] = line[i];
    return (y <= level) === (fromY <= level) ? [] : [fromX + (level - fromY) / (y - fromY) * (x - fromX)];
  }));
}

// The rectangles of the square, each inside one cell: the tree of splits, run on strips.
function tile(cuts) {
  const edges = cuts.map((side) =>
    [...new Set([0, FINEST, ...side.map((x) => Math.round(x * FINEST))])].sort((a, b) => a - b));
  const known = data.walls.map(() => []);
  const tiles = [], stack = [[data.root, edges.map((side) => [0, side.length - 1])]];
  while (stack.length) {
    const [node, strips] = stack.pop();
    if (node < 0) {
      const [x, y] = strips.map((run, i) => run.map((edge) => edges[i][edge] / FINEST));
      tiles.push({ cell: ~node, x, y });
      continue;
    }
    const [member, above, below] = data.nodes[node];
    const wall = data.walls[member - 1], i = wall.track ?? 0, [first, end] = strips[i];
    const positive = (strip) => known[member - 1][strip] ??=
      sign(wall.here, uAt(edges[i][strip] + edges[i][strip + 1], 2 * FINEST)) > 0;
    for (let start = first, stop = first + 1; stop <= end; stop++) {
      if (stop < end && positive(stop) === positive(start)) continue;
      stack.push([positive(start) ? above : below, strips.map((run, j) => (i === j ? [start, stop] : run))]);
      start = stop;
    }
  }
  return tiles;
}

function drawCells(level) {
  for (const wall of data.walls) wall.here = inU(wall, state.alpha);
  state.tiles = [];
  if (data.walls.some((wall) => wall.here.every((c) => c === 0n))) {
    return `<text x="${across(0.5)}" y="${up(0.5)}" text-anchor="middle" font-size="15"
      fill="currentColor">This whole square lies in a wall.</text>`;
  }
  const cuts = [[[], []], [[], []]];
  for (const { track, splits, curves } of data.walls) {
    if (track !== null) cuts[+splits][track].push(...crossings(curves, level));
  }
  state.tiles = tile(cuts[1]);
  const fills = {}, numbers = [];
  for (const each of state.tiles) {
    const { cell, x, y } = each, colour = data.colours[data.shades[cell]];
    fills[colour] = (fills[colour] ?? "") + outline(each);
    if ((x[1] - x[0]) * SIDE >= NUMBERED[0] && (y[1] - y[0]) * SIDE >= NUMBERED[1]) {
      numbers.push(`<text x="${across((x[0] + x[1]) / 2)}" y="${up((y[0] + y[1]) / 2)}" dy="3.3"
        text-anchor="middle" font-size="10" fill="${DARK}">${cell}</text>`);
    }
  }
  const walls = cuts.map(([xs, ys], i) => {
    const { stroke, width, opacity } = data.styles[i];
    const lines = [...xs.map((x) => `M${across(x)},${TOP}V${BOTTOM}`), ...ys.map((y) => `M${LEFT},${up(y)}H${RIGHT}`)];
    return `<path d="${lines.join("")}" stroke="${stroke}" stroke-width="${width}" opacity="${opacity}"/>`;
  });
  const cells = Object.entries(fills).map(([colour, d]) => `<path d="${d}" fill="${colour}"/>`);
  return [...cells, ...walls, ...numbers].join("");
}

function drawSelection() {
  const d = state.tiles.filter(({ cell }) => cell === state.cell).map(outline).join("");
  const [x, y] = state.spot ?? [];
  layer("selection").innerHTML = `<path d="${d}" fill="#fff" fill-opacity="0.2" stroke="${DARK}" stroke-width="2.5"/>`
    + (state.spot ? `<circle cx="${across(x)}" cy="${up(y)}" r="4" fill="#fff" stroke="${DARK}" stroke-width="2"/>` : "");
}

function setAlpha(text) {
  state.alpha = rational(text);
  state.spot = null;
  const level = alphaPosition(state.alpha), low = Math.max(0, 2 * level - 1), high = Math.min(1, 2 * level);
  const [critical, cursors, title] = layer("level").children;
  critical.setAttribute("d", `M${across(low)},${up(high)} ${across(high)},${up(low)}`);
  if (data.walls.length) {
    cursors.setAttribute("d", `M${LEFT},${BOTTOM + GAP + DEEP * (1 - level)}H${RIGHT}M${RIGHT + GAP + WIDE * level},${TOP}V${BOTTOM}`);
  }
  title.lastChild.textContent = ` = ${shortened(text)}`;
  byId("alpha-value").textContent = shortened(text);
  byId("alpha").setAttribute("aria-valuetext", shortened(text));
  if (!data.nodes) return;
  if (MOVES || !state.tiles.length) layer("cells").innerHTML = drawCells(level);
  drawSelection();
}

// ---- Cells ----

const parents = new Map();
data.nodes?.forEach(([member, above, below], node) => {
  parents.set(above, [node, member, "&gt;"]).set(below, [node, member, "&lt;"]);
});

function signRows(cell) {
  const rows = [];
  for (let link = parents.get(~cell); link; link = parents.get(link[0])) {
    const { name, html } = data.walls[link[1] - 1];
    rows.push(`<dt>${name}</dt><dd>${html}<math><mo form="infix">${link[2]}</mo><mn>0</mn></math></dd>`);
  }
  return rows.reverse().join("");
}

function vectorRows(step, cell) {
  return data.vectors[step].map(([partition, cases], x) => {
    const ends = data.partitions[partition];
    let i = 0;
    while (ends[i] <= cell) i += 2;
    const units = cases[ends[i + 1]].map((text) => data.texts[text]);
    return `<dt>on ${data.classes[x]}</dt><dd>${units.length > 1 ? `[${units.join(", ")}]` : units[0]}</dd>`;
  }).join("");
}

// An open step also gives its whole vector on the chosen cell, where the text above may not.
function fillStep(details) {
  const step = Number(details.id.slice("step-".length)), slot = details.querySelector(":scope > .reason > .chosen");
  if (!details.open || !slot) return;
  slot.innerHTML = state.cell === null ? "" : `<p>On cell ${state.cell}:</p><dl>${vectorRows(step, state.cell)}</dl>`;
}

function listCells(around) {
  const first = around - (around % PAGE), size = data.points.length, buttons = [];
  if (first) buttons.push(`<button data-page="${first - PAGE}">earlier</button>`);
  for (let cell = first; cell < Math.min(first + PAGE, size); cell++) {
    buttons.push(`<button data-cell="${cell}" aria-pressed="${cell === state.cell}"
      style="background:${data.colours[data.shades[cell]]}">${cell}</button>`);
  }
  if (first + PAGE < size) buttons.push(`<button data-page="${first + PAGE}">later</button>`);
  byId("cells").innerHTML = buttons.join("");
}

function show(cell, html, spot) {
  Object.assign(state, { cell, spot });
  byId("cell").innerHTML = html;
  drawSelection();
  listCells(cell ?? 0);
  document.querySelectorAll(".step").forEach(fillStep);
}

function choose(cell, theta) {
  const where = theta ? `It contains ${named(theta)}.` : "It is not known to be non-empty.";
  const signs = signRows(cell);
  show(cell, `<h3>Cell ${cell}</h3><p>${where}</p><b>Vector</b><dl class="vector">${vectorRows(data.last, cell)}</dl>
    <b>Signs</b>${signs ? `<dl class="signs">${signs}</dl>` : "<p>None: it is the only cell.</p>"}`,
  theta?.slice(0, 2).map(uPosition));
}

function chooseFromList(cell) {
  const point = data.points[cell];
  if (point) {
    setAlpha(point[2]);
    const level = approximate(state.alpha);
    byId("alpha").value = data.stops.findLastIndex((stop) => approximate(rational(stop)) <= level);
  }
  choose(cell, point?.map(rational));
}

function chooseAt(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const spot = [(x - LEFT) / SIDE, (BOTTOM - y) / SIDE];
  if (!spot.every((t) => t > 0 && t < 1)) return;
  // A prime, so that a click seldom meets a wall with a round number in it.
  const us = spot.map((t) => uAt(1 + Math.floor(t * 1008), 1009));
  const signs = data.walls.map((wall) => sign(wall.here, us[wall.track ?? 0]));
  const zero = data.walls[signs.indexOf(0)];
  if (zero) {
    show(null, `<h3>On a wall</h3><p>At ${named([...us, state.alpha])},
      ${zero.name} is zero, and the certificate claims nothing.</p><dl><dt>${zero.name}</dt><dd>${zero.html}</dd></dl>`, spot);
    return;
  }
  let node = data.root;
  while (node >= 0) node = data.nodes[node][signs[data.nodes[node][0] - 1] > 0 ? 1 : 2];
  choose(~node, [...us, state.alpha]);
}

// ---- Wiring ----

function setUpCells() {
  for (const wall of data.walls) for (const term of wall.terms) term[2] = BigInt(term[2]);
  svg.insertAdjacentHTML("beforeend", '<g class="selection"></g>');
  svg.addEventListener("click", chooseAt);
  byId("cells").addEventListener("click", ({ target: { dataset: { cell, page } } }) => {
    if (cell) chooseFromList(Number(cell));
    if (page) listCells(Number(page));
    byId("cells").querySelector(cell ? `[data-cell="${cell}"]` : "button").focus();
  });
  byId("go").addEventListener("input", ({ target }) => {
    if (target.value && target.validity.valid) chooseFromList(target.valueAsNumber);
  });
  listCells(0);
}

function setUpSteps() {
  const steps = [...document.querySelectorAll(".step")];
  for (const details of steps) {
    const vector = data.vectors?.[details.id.slice("step-".length)];
    const varies = ([, cases]) => Object.keys(cases).length > 1 || Object.values(cases)[0].length > 1;
    if (!vector?.some(varies)) continue;
    details.querySelector(".reason").insertAdjacentHTML("beforeend", '<div class="chosen"></div>');
    details.addEventListener("toggle", () => fillStep(details));
  }
  const tree = document.querySelector(".steps");
  tree.insertAdjacentHTML("afterbegin", '<div class="folding"><button>Unfold all</button><button>Fold all</button></div>');
  tree.querySelectorAll(".folding button").forEach((button, i) => {
    button.addEventListener("click", () => steps.forEach((details) => { details.open = i === 0; }));
  });
  const reveal = (hash) => {
    const target = byId(hash.slice(1));
    for (let details = target; details; details = details.parentElement.closest("details")) details.open = true;
    target?.scrollIntoView();
  };
  tree.addEventListener("click", ({ target }) => target.closest("a") && reveal(target.closest("a").hash));
  reveal(location.hash);
}

function slide() {
  const stop = byId("alpha").valueAsNumber;
  setAlpha(data.stops[stop]);
  if (data.overlays) layer("overlay").innerHTML = data.overlays[stop];
}

if (data.nodes) setUpCells();
if (document.querySelector(".steps")) setUpSteps();
Object.assign(byId("alpha"), { min: 0, max: data.stops.length - 1, value: data.start });
byId("alpha").addEventListener("input", slide);
slide();
