// Folding, links to steps, and printing.

const tree = document.querySelector(".steps");
const steps = [...document.querySelectorAll(".step")];
const stepNumber = (details) => Number(details.id.slice("step-".length));

function reveal(hash) {
  const target = byId(hash.slice(1));
  for (let details = target; details; details = details.parentElement.closest("details")) details.open = true;
  target?.scrollIntoView();
}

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
  // A click on the link of the address that is already shown changes no hash.
  tree.addEventListener("click", ({ target }) => target.closest("a") && reveal(target.closest("a").hash));
  addEventListener("hashchange", () => reveal(location.hash));
  reveal(location.hash);
}

if (tree) setUpSteps();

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
