// The choice of a cell. The panel, the list, the field and the open steps all follow the state.

const LISTED = 100, HINT = byId("cell")?.innerHTML;
const parents = new Map();
data.nodes?.forEach(([member, above, below], node) => {
  parents.set(above, [node, member, "&gt;"]).set(below, [node, member, "&lt;"]);
});

function signRows(cell) {
  const rows = [];
  for (let link = parents.get(~cell); link; link = parents.get(link[0])) {
    const { name, html } = data.walls[link[1] - 1];
    rows.push(`<dt>${name}</dt><dd>${html}<wbr><math><mo form="infix">${link[2]}</mo><mn>0</mn></math></dd>`);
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

// An open step first gives its whole vector on the chosen cell.
function fillStep(details) {
  const slot = details.querySelector(":scope > .reason > .chosen");
  if (!details.open || !slot) return;
  const step = details.id.slice("step-".length);
  slot.innerHTML = state.cell === null ? "" : `<p>On cell ${state.cell}:</p><dl>${vectorRows(step, state.cell)}</dl>`;
}

// The list is one stop for the Tab key. It scrolls itself, and not the page, to that cell.
function listCells(current) {
  const list = byId("cells"), first = current - (current % LISTED), size = data.points.length;
  const focused = list.contains(document.activeElement), top = list.scrollTop, buttons = [];
  if (first) buttons.push(`<button tabindex="-1" data-page="${first - 1}">earlier</button>`);
  for (let cell = first; cell < Math.min(first + LISTED, size); cell++) {
    buttons.push(`<button tabindex="${cell === current ? 0 : -1}" data-cell="${cell}"
      aria-pressed="${cell === state.cell}" style="background:${colourOf(cell)}">${cell}</button>`);
  }
  if (first + LISTED < size) buttons.push(`<button tabindex="-1" data-page="${first + LISTED}">later</button>`);
  list.innerHTML = buttons.join("");
  const button = list.querySelector('[tabindex="0"]');
  const lowest = button.offsetTop + button.offsetHeight + 3 - list.clientHeight;
  list.scrollTop = Math.max(lowest, Math.min(top, button.offsetTop - 3));
  if (focused) button.focus({ preventScroll: true });
}

function show(cell, html) {
  state.cell = cell;
  byId("cell").innerHTML = html;
  drawSelection();
  listCells(cell ?? 0);
  document.querySelectorAll(".step").forEach(fillStep);
}

const markedPoint = () => `${data.theta} = (${[...state.us, state.alpha].map(written).join(", ")})`;

function showCell(cell) {
  const where = state.us ? `It contains ${markedPoint()}.` : "It is not known to be non-empty.";
  const signs = signRows(cell);
  const vector = data.vectors[data.last]
    ? `<dl class="vector">${vectorRows(data.last, cell)}</dl>`
    : `<p>This page does not hold it. Run <code>certify explain</code> with <code>--cell ${cell}</code>.</p>`;
  show(cell, `<h3>Cell ${cell}</h3><p>${where}</p><b>Vector</b>${vector}
    <b>Signs</b>${signs ? `<dl class="signs">${signs}</dl>` : "<p>None: it is the only cell.</p>"}`);
}

// The cell or the wall that holds the marked point, at the map's α.
function showMarked() {
  const signs = data.walls.map((wall) => sign(wall.here, state.us[wall.track ?? 0]));
  const zero = data.walls[signs.indexOf(0)];
  if (zero) {
    show(null, `<h3>On a wall</h3><p>At ${markedPoint()}, ${zero.name} is zero, and the certificate
      claims nothing.</p><dl><dt>${zero.name}</dt><dd>${zero.html}</dd></dl>`);
    return;
  }
  let node = data.root;
  while (node >= 0) node = data.nodes[node][signs[data.nodes[node][0] - 1] > 0 ? 1 : 2];
  showCell(~node);
}

function showInField() {
  byId("go").value = state.cell ?? "";
}

function chooseByNumber(cell) {
  const point = data.points[cell]?.map(rational);
  state.us = point?.slice(0, 2) ?? null;
  if (point) setAlpha(point[2]);
  showCell(cell);
}

function chooseOnMap(event) {
  const { left, top, width, height } = data.panels.square;
  const toScene = event.currentTarget.getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScene);
  const spot = [(x - left) / width, 1 - (y - top) / height];
  if (!spot.every((t) => t > 0 && t < 1)) return;
  // A prime, so that a click seldom meets a wall with a round number in it.
  state.us = spot.map((t, i) => valueAt(i, 1 + Math.floor(t * 1008), 1009));
  showMarked();
  showInField();
  // On a narrow screen the panel is below the map.
  (document.querySelector("#cell .vector") ?? byId("cell")).scrollIntoView({ block: "nearest" });
}

// A number that is being typed may go on, so it counts only on Enter, or when the field is left.
let typing = false;

function chooseInField({ type, target }) {
  if (!target.validity.valid) {
    state.us = null;
    show(null, `<h3>No such cell</h3><p>The cells are 0 to ${data.points.length - 1}.</p>`);
  } else if (target.value && (type === "change" || !typing)) {
    if (target.valueAsNumber !== state.cell) chooseByNumber(target.valueAsNumber);
  } else if (state.cell === null && !state.us) {
    show(null, HINT);
  }
  typing = false;
}

function chooseInList({ target: { dataset: { cell, page } } }) {
  if (page) listCells(Number(page));
  if (!cell) return;
  chooseByNumber(Number(cell));
  showInField();
}

function moveInList(event) {
  const here = Number(event.target.dataset.cell), last = data.points.length - 1;
  const moves = { ArrowLeft: here - 1, ArrowUp: here - 1, ArrowRight: here + 1, ArrowDown: here + 1, Home: 0, End: last };
  if (!(event.key in moves)) return;
  event.preventDefault();
  chooseByNumber(Math.max(0, Math.min(last, moves[event.key])));
  showInField();
}

if (data.nodes) {
  const square = document.querySelector("#map .square svg");
  square.insertAdjacentHTML("beforeend", '<g class="selection"></g>');
  square.addEventListener("click", chooseOnMap);
  byId("go").addEventListener("keydown", ({ key }) => { typing = !key.startsWith("Arrow"); });
  for (const type of ["input", "change"]) byId("go").addEventListener(type, chooseInField);
  byId("cells").addEventListener("click", chooseInList);
  byId("cells").addEventListener("keydown", moveInList);
  byId("alpha").addEventListener("input", () => {
    if (state.us) showMarked();
    else drawSelection();
    showInField();
  });
  addEventListener("pageshow", showInField);
  listCells(0);
}

