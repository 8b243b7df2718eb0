// Choosing an object: by a tap, a drag or the keyboard. That holds the frame still.

import { hold, place, shown } from "./camera.js";
import { notify } from "./changes.js";
import { $, announce, call, on } from "./common.js";
import { trouble } from "./trouble.js";

const SMALLEST_BOX = 16; // pixels a side; less is a tap
const STEP = 8; // pixels, of an arrow key
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const view = $("#view");
let anchor = null; // the corner at which a drag began
let turn = 0; // rises with each choice, so that a late answer to an earlier one is dropped

/** The held `picture`, its `scale`, the `box` on it and any tracked `object` there; or null. */
export let selection = null;

export function listen() {
  view.onpointerdown = (event) => {
    if (event.button || !event.isPrimary || !freeze()) return;
    event.preventDefault(); // which leaves the keyboard's focus to the name
    view.setPointerCapture(event.pointerId);
    anchor = pixel(event);
  };
  view.onpointermove = (event) => anchor && place($("#selection"), boxTo(event));
  view.onpointerup = (event) => {
    if (!anchor) return;
    const box = boxTo(event);
    if (Math.min(box[2], box[3]) >= SMALLEST_BOX) select(box);
    else tap(...anchor);
    anchor = null;
  };
  view.onpointercancel = release;
  view.onkeydown = press;
  on("keydown", ({ key }) => key === "Escape" && release());
}

export function pick(object) {
  if (freeze()) select(object.box, object.id ? object : null);
}

/** Drop the box, and go back to the live view. */
export function release() {
  [selection, anchor, turn] = [null, null, turn + 1];
  $("#selection").hidden = true;
  hold(false);
  announce("selectionchange");
}

function freeze() {
  if (!shown || trouble) return false;
  hold(true);
  return true;
}

function select(box, object = null) {
  [selection, turn] = [{ picture: shown.picture, scale: shown.scale, box, object }, turn + 1];
  place($("#selection"), box);
  announce("selectionchange");
}

function tap(x, y) {
  const under = shown.objects.filter(({ visible, box: [left, top, width, height] }) =>
    visible && x >= left && x <= left + width && y >= top && y <= top + height);
  under.sort((a, b) => a.box[2] * a.box[3] - b.box[2] * b.box[3]);
  if (under.length) pick(under[0]);
  else locate({ x, y });
}

async function locate(point, fallback = null) {
  const asked = ++turn;
  const box = await call("locate", { picture: shown.picture, ...point }).catch(() => fallback);
  if (asked !== turn) return;
  if (box) return select(box);
  release();
  notify("Nothing stands out there. Tap the middle of the object, or drag a box round it.", true);
}

function press(event) {
  const [dx, dy] = ARROWS[event.key]?.map((sign) => sign * STEP) ?? [];
  if (event.key === "Enter" && selection) {
    $("#label").focus();
  } else if (event.key === "Enter" && freeze()) {
    locate({}, [view.width, view.height, view.width, view.height].map((side) => Math.round(side / 3)));
  } else if (dx !== undefined && selection) {
    const [x, y, width, height] = selection.box;
    const box = event.shiftKey ? [x, y, width + dx, height + dy] : [x + dx, y + dy, width, height];
    const inside = Math.min(box[0], box[1], view.width - box[0] - box[2], view.height - box[1] - box[3]);
    if (inside > -STEP && Math.min(box[2], box[3]) >= SMALLEST_BOX) select(box);
  } else return;
  event.preventDefault();
}

/** The pixel of the frame that is nearest to the pointer. */
function pixel({ clientX, clientY }) {
  const { left, top, width, height } = view.getBoundingClientRect();
  const along = (share, size) => Math.round(size * Math.min(Math.max(share, 0), 1));
  return [along((clientX - left) / width, view.width), along((clientY - top) / height, view.height)];
}

function boxTo(event) {
  const [[x0, y0], [x1, y1]] = [anchor, pixel(event)];
  return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
}
