// The card that teaches the selected object, corrects it, or watches it turn.

import { shown } from "./camera.js";
import { change, classes, notify } from "./changes.js";
import { $, call, clear, on, paint, percent, plural } from "./common.js";
import { release, selection } from "./selection.js";
import { trouble } from "./trouble.js";

export const ENOUGH_SIDES = 4;
const name = $("#label");
const typed = () => name.value.normalize().trim().replace(/\s+/g, " ");
let busy = false;
let press = null; // of the button that watches: its `id`, and whether it is still `held`

export function offer() {
  $("#lesson").onsubmit = (event) => {
    event.preventDefault();
    send(selection.object ? "correct" : "teach", name.value);
  };
  $("#confirm").onclick = () => send("correct", selection.object.label);
  $("#reject").onclick = () => send("correct", null);
  $("#cancel").onclick = release;

  const button = $("#hold");
  const isKey = ({ key }) => key === " " || key === "Enter";
  button.onpointerdown = (event) => {
    button.setPointerCapture(event.pointerId);
    if (!event.button) watch();
  };
  button.addEventListener("keydown", (event) => isKey(event) && !event.repeat && watch());
  button.addEventListener("keyup", (event) => isKey(event) && letGo());
  button.onpointerup = button.onpointercancel = button.onblur = letGo;
  button.oncontextmenu = (event) => event.preventDefault();

  on("selectionchange", showMatch);
  for (const each of ["selectionchange", "memorychange", "troublechange", "input"]) on(each, show);
  show();
}

function show() {
  const known = classes.get(typed());
  const twin = [...classes.keys()].find((label) => label.toLowerCase() === typed().toLowerCase());
  const stopped = busy || Boolean(trouble) || !shown;
  $("#instruction").textContent = instruction();
  $("#effect").textContent = known
    ? `Adds to “${known.label}”, which has ${plural(known.views, "view", "views")}.`
    : typed() && (twin ? `Makes a new class. There is “${twin}” already.` : "Makes a new class.");
  $("#teach").textContent = selection?.object ? "Correct" : known ? "Add view" : "Teach";
  $("#teach").disabled = $("#confirm").disabled = $("#reject").disabled = stopped || !selection;
  $("#hold").disabled = !press && (stopped || !typed());
  $("#hold").classList.toggle("held", Boolean(press?.held));
  $("#cancel").disabled = !selection;
}

function instruction() {
  if (!press && !selection) return "Tap an object in the picture, or drag a box round it.";
  if (!press) return selection.object ? "Or is it something else?" : "Name it. If the box is wrong, drag a better one.";
  const sides = $("#arrivals").children.length;
  const advice = sides < ENOUGH_SIDES ? "Turn it slowly: more sides are needed." : "Let go, or show more.";
  return `${plural(sides, "view", "views")} so far. ${advice}`;
}

async function showMatch() {
  const object = selection?.object;
  $("#match").hidden = !object;
  if (!selection) return;
  $("main").scrollTo(0, 0);
  if (!object && document.activeElement !== $("#view")) name.focus();
  if (!object) return;
  if ($("#marks").contains(document.activeElement) || document.activeElement === document.body) {
    $("#confirm").focus();
  }
  $("#match p").textContent = `“${object.label}”, ${percent(object.confidence)} sure, by this taught view.`;
  clear($("#match canvas"));
  const views = await call("views", { label: object.label }).catch(() => []);
  const view = views.find(({ id }) => id === object.view);
  if (view && selection?.object === object) paint($("#match canvas"), view);
}

async function send(command, label) {
  const taught = selection;
  const { picture, box, object } = taught;
  const reply = await whileBusy(change(command, { label, picture, box, ...(object && { id: object.id }) }));
  if (!reply) return;
  name.value = "";
  if (selection === taught) release();
}

async function watch() {
  if (busy || $("#hold").disabled) return;
  const box = selection?.box.map((pixels) => pixels / selection.scale);
  const own = (press = { id: Math.random(), held: true });
  $("#arrivals").replaceChildren();
  $("#arrivals").hidden = false;
  release();
  keepHolding(own);
  const reply = await whileBusy(change("watch", { press: own.id, label: name.value, box }));
  press = null;
  $("#arrivals").hidden = true;
  if (reply?.kept < ENOUGH_SIDES) notify(`${reply.message}. It needs more sides: hold again, and turn it.`);
  else if (reply) name.value = "";
  show();
}

/** Without word from the page the lesson ends, so a lost link does not go on teaching. */
async function keepHolding(own) {
  while (press === own) {
    const fields = { press: own.id, known: $("#arrivals").children.length, held: own.held };
    for (const view of await call("hold", fields, 1500).catch(() => [])) {
      const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 128 });
      $("#arrivals").prepend(await paint(canvas, view));
    }
    show();
    await new Promise((resume) => setTimeout(resume, 150));
  }
}

function letGo() {
  if (press) press.held = false;
}

async function whileBusy(work) {
  busy = true;
  show();
  const reply = await work;
  busy = false;
  show();
  return reply;
}
