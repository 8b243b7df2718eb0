// The memory as last listed, the changes that this tab has made to it, and the notice about them.

import { $, announce, call, on, repeat } from "./common.js";
import { failed, heardFrom, trouble } from "./trouble.js";

const ERROR_LASTS = 10000; // milliseconds
const own = JSON.parse(sessionStorage.changes ?? "[]"); // ids, oldest first
let undoable = null;
let turn = 0;
let fading;

/** Each class's `views` and `revision`, by label. */
export let classes = new Map();

export function keepListing() {
  repeat(500, list, (error) => failed("classifier", error));
  $("#undo").onclick = ({ detail }) => detail < 2 && change("undo", { id: undoable });
  for (const name of ["input", "troublechange"]) on(name, () => $("#notice.bad") && notify(""));
}

/** Change the memory, and say how that went. Returns the reply, or null if it failed. */
export async function change(command, fields) {
  $("#undo").disabled = true;
  const reply = await call(command, fields).catch((error) => {
    notify(error.unreachable ? "No answer came, so check whether that was done." : error.message, true);
    return null;
  });
  if (reply) notify(reply.message);
  if (reply?.change) sessionStorage.changes = JSON.stringify((own.push(reply.change), own.slice(-50)));
  await list().catch(() => {});
  return reply;
}

export function notify(message, bad = false) {
  $("#notice").textContent = message.charAt(0).toUpperCase() + message.slice(1);
  $("#notice").classList.toggle("bad", bad);
  clearTimeout(fading);
  if (bad) fading = setTimeout(() => notify(""), ERROR_LASTS);
}

async function list() {
  const asked = ++turn;
  const memory = await call("memory", {}, 2500);
  heardFrom("classifier");
  if (asked !== turn) return;
  classes = new Map(memory.classes.map((each) => [each.label, each]));
  undoable = own.findLast((id) => id in memory.changes);
  $("#undo").disabled = !undoable || Boolean(trouble);
  $("#undo").textContent = undoable ? `Undo ${memory.changes[undoable]}` : "Nothing to undo";
  announce("memorychange");
}
