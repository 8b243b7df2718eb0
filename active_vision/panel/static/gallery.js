// The classes and their views. It also follows what is taught in other ways.

import { change, classes } from "./changes.js";
import { $, call, copyOf, on, paint, plural } from "./common.js";
import { ENOUGH_SIDES } from "./lesson.js";

const MANY = 6; // classes, from which there is a filter
const SETTLING = 700; // milliseconds after a card goes, in which the next may slide under a finger
const order = new Intl.Collator(undefined, { numeric: true }).compare;
const cards = new Map(); // by label
// Views are fetched when their class scrolls into sight, so a large memory costs little.
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) showViews(target);
});

export function showClasses() {
  on("memorychange", list);
  $("#filter").oninput = filter;
}

/** Cards stay in place, so that a name which is being typed is not lost. */
function list() {
  for (const [label, card] of cards) {
    if (classes.has(label)) continue;
    cards.delete(label);
    sight.unobserve(card);
    card.option.remove();
    card.remove();
  }
  let previous = null;
  for (const label of [...classes.keys()].sort(order)) {
    const { views, revision } = classes.get(label);
    const card = cards.get(label) ?? add(label, previous);
    const advice = views < ENOUGH_SIDES ? ", needs more sides" : "";
    $(".quiet", card).textContent = plural(views, "view", "views") + advice;
    if (card.revision !== revision) sight.observe(card);
    card.revision = revision;
    previous = card;
  }
  $("#filter").hidden = classes.size < MANY && !$("#filter").value;
  filter();
}

function filter() {
  const wanted = $("#filter").value.normalize().trim().toLowerCase();
  for (const [label, card] of cards) card.hidden = !label.toLowerCase().includes(wanted);
  const left = [...cards.values()].filter((card) => !card.hidden).length;
  $("#count").textContent = wanted ? `${left} of ${cards.size}` : cards.size;
}

function add(label, previous) {
  const card = Object.assign(copyOf("#class"), { label, option: new Option(label, label) });
  const [form, name] = [$("form", card), $("input", card)];
  $("strong", card).textContent = label;
  $(".rename", card).onclick = () => {
    [form.hidden, name.value] = [!form.hidden, label];
    name.focus();
    name.select();
  };
  form.addEventListener("keydown", ({ key }) => key === "Escape" && (form.hidden = true));
  form.onsubmit = (event) => {
    event.preventDefault();
    form.hidden = true; // before the reply, by which time it may have been opened again
    if (name.value !== label) change("rename", { label, new_label: name.value });
  };
  $(".forget", card).onclick = () => forget(label);
  $("#classes").insertBefore(card, previous ? previous.nextSibling : $("#classes").firstChild);
  $("#labels").append(card.option);
  cards.set(label, card);
  return card;
}

async function forget(label) {
  const disable = (off) => cards.forEach((card) => ($(".forget", card).disabled = off));
  disable(true);
  await change("forget", { label });
  setTimeout(disable, SETTLING, false);
}

async function showViews(card) {
  sight.unobserve(card);
  const turn = (card.turn = Symbol());
  try {
    const views = await call("views", { label: card.label });
    const buttons = await Promise.all(views.map((view) => thumbnail(card.label, view)));
    if (card.turn === turn) $(".views", card).replaceChildren(...buttons);
  } catch {
    card.revision = null; // the next listing tries again
  }
}

async function thumbnail(label, view) {
  const button = copyOf("#thumbnail");
  await paint($("canvas", button), view);
  button.onclick = () => enlarge(label, view);
  return button;
}

async function enlarge(label, view) {
  const dialog = $("#enlarged");
  await paint($("canvas", dialog), view);
  $("p", dialog).textContent = classes.get(label)?.views === 1
    ? `The only view of “${label}”. Deleting it forgets the class.`
    : `A view of “${label}”.`;
  const opened = performance.now();
  $(".delete", dialog).onclick = (event) => {
    const doubled = event.detail > 1 && performance.now() - opened < SETTLING;
    if (doubled) event.preventDefault(); // the second half of a double tap on the thumbnail
    else change("forget_view", { id: view.id });
  };
  dialog.showModal();
}
