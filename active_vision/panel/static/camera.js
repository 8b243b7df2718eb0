// The live view, with its tracks and the list of what was last seen.

import { $, announce, call, copyOf, decode, on, percent, repeat } from "./common.js";
import { failed, heardFrom, trouble } from "./trouble.js";

const view = $("#view");
const pen = view.getContext("2d");
const marks = new Map(); // by id, so that one keeps the keyboard's focus as it moves
let newest = null;
let held = false;

/** The frame on the screen, or null. */
export let shown = null;

export function watch(onPick) {
  repeat(30, showNext, (error) => failed("camera", error));
  on("troublechange", () => {
    if (trouble) showObjects([]);
    showMode();
  });
  $("#marks").onclick = ({ target }) => onPick(target.object);
}

/** Keep the present frame on the screen, or let the view run again. */
export function hold(still) {
  held = still;
  $("#marks").hidden = held;
  if (held) pen.drawImage(shown.image, 0, 0);
  showMode();
}

export function place(element, [x, y, width, height]) {
  const across = (pixels) => `${(100 * pixels) / view.width}%`;
  const down = (pixels) => `${(100 * pixels) / view.height}%`;
  Object.assign(element.style, {
    left: across(x), top: down(y), width: across(width), height: down(height),
  });
  element.hidden = false;
}

async function showNext() {
  const frame = await call("live", { sequence: newest }, 1400);
  frame.image = await decode(frame.picture);
  newest = frame.sequence;
  heardFrom("camera");
  if (held) return;
  const first = !shown;
  shown = frame;
  [view.width, view.height] = [frame.image.width, frame.image.height];
  document.body.style.setProperty("--aspect", view.width / view.height);
  pen.drawImage(frame.image, 0, 0);
  drawPath(frame.path);
  showObjects(trouble ? [] : frame.objects);
  if (first) announce("troublechange");
}

function showMode() {
  const mode = trouble ? "Offline" : held ? "Held" : shown ? "Live" : "Connecting";
  $("#mode").textContent = $("#mode").className = mode;
}

function drawPath(path) {
  pen.strokeStyle = pen.fillStyle = "#ffc857";
  pen.lineWidth = 1.5;
  path.forEach(([x, y], index) => {
    pen.globalAlpha = (index + 1) / path.length; // older fixations fade
    pen.beginPath();
    pen.moveTo(...path[Math.max(index - 1, 0)]);
    pen.lineTo(x, y);
    pen.stroke();
    pen.beginPath();
    pen.arc(x, y, index === path.length - 1 ? 6 : 3.5, 0, 2 * Math.PI);
    pen.fill();
  });
  pen.globalAlpha = 1;
}

function showObjects(objects) {
  const visible = objects.filter((object) => object.visible);
  for (const [id, mark] of marks) {
    if (visible.some((object) => object.id === id)) continue;
    marks.delete(id);
    mark.remove();
  }
  for (const object of visible) {
    const { id, label, confidence, box } = object;
    if (!marks.has(id)) marks.set(id, $("#marks").appendChild(copyOf("#mark")));
    const mark = Object.assign(marks.get(id), { object });
    mark.classList.toggle("new", !id);
    $("span", mark).textContent = id ? `${label} #${id} ${percent(confidence)}` : "What is this?";
    place(mark, box);
  }
  const known = objects.filter((object) => object.id);
  known.sort((a, b) => b.visible - a.visible || (a.visible ? a.id - b.id : a.age - b.age));
  $("#seen").replaceChildren(...known.map(sighting));
}

function sighting({ id, label, visible, age, position }) {
  const row = copyOf("#sighting");
  const when = age < 90 ? `${Math.round(age)} s` : `${Math.round(age / 60)} min`;
  const metres = position && position.slice(0, 3).map((each) => each.toFixed(2)).join(", ");
  $("strong", row).textContent = `${label} #${id}`;
  $("span", row).textContent =
    (visible ? "in view" : `${when} ago`) + (position ? `, at ${metres} m in ${position[3]}` : "");
  return row;
}
