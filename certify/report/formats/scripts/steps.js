// Folding, links to steps, and printing.

const tree = document.querySelector(".steps");
const steps = [...document.querySelectorAll(".step")];
const stepNumber = (details) => Number(details.id.slice("step-".length));

// Unfolds what leads to the target, and gives the target if anything was folded.
function reveal(hash) {
  const target = byId(hash.slice(1));
  let wasFolded = false;
  for (let details = target?.closest("details"); details; details = details.parentElement.closest("details")) {
    wasFolded ||= !details.open;
    details.open = true;
  }
  return wasFolded ? target : null;
}

// Unfolding moves things, so the history notes the link that was followed, and its height on the screen.
const links = [...document.links];

addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (!link) return;
  history.replaceState({ link: links.indexOf(link), top: link.getBoundingClientRect().top }, "");
  reveal(link.hash);
});

addEventListener("hashchange", () => {
  reveal(location.hash)?.scrollIntoView();
  const link = links[history.state?.link];
  if (link?.checkVisibility()) scrollBy(0, link.getBoundingClientRect().top - history.state.top);
});

function setUpSteps() {
  const varies = ([, cases]) => Object.keys(cases).length > 1 || Object.values(cases)[0].length > 1;
  for (const details of steps) {
    if (!data.vectors?.[stepNumber(details)]?.some(varies)) continue;
    details.querySelector(".reason").insertAdjacentHTML("afterbegin", '<div class="chosen"></div>');
    details.addEventListener("toggle", () => fillStep(details));
  }
  tree.insertAdjacentHTML("afterbegin", '<div class="folding"><button>Unfold all</button><button>Fold all</button></div>');
  tree.querySelectorAll(".folding button").forEach((button, i) => {
    button.addEventListener("click", () => steps.forEach((details) => { details.open = i === 0; }));
  });
}

if (tree) setUpSteps();
reveal(location.hash)?.scrollIntoView();

// Paper gets everything unfolded, and the steps in the order of the induction.
const places = steps.map((details) => [details, details.parentElement]);
let folded = [];

addEventListener("beforeprint", () => {
  folded = [...folded, ...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
  tree?.append(...steps.toSorted((a, b) => stepNumber(a) - stepNumber(b)));
});

addEventListener("afterprint", () => {
  for (const [details, parent] of places) parent.append(details);
  for (const details of folded.splice(0)) details.open = false;
});
