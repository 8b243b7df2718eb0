// What is wrong, said on the picture itself. It goes by the time since each part last answered,
// so a request that hangs is noticed as soon as one that fails.

import { $, announce } from "./common.js";

const SILENCE = 1500; // milliseconds
const parts = {
  link: { words: "The robot does not answer. Check that it is on, and the Wi-Fi." },
  camera: { words: "The camera sends no pictures." },
  classifier: { words: "Recognition has stopped, so nothing can be named or taught." },
};

/** The part that has failed, or null. Nothing can be taught until there is none. */
export let trouble = parts.link;

export function watchForTrouble() {
  const allowTime = () => Object.values(parts).forEach((part) => (part.heard = performance.now()));
  allowTime();
  document.addEventListener("visibilitychange", allowTime); // a hidden tab asks nothing
  setInterval(show, 100);
}

export function heardFrom(name) {
  parts.link.heard = parts[name].heard = performance.now();
  parts[name].cause = "";
}

export function failed(name, error) {
  if (error.unreachable) return;
  parts.link.heard = performance.now();
  parts[name].cause = error.message;
}

function show() {
  const now = performance.now();
  const silent = Object.values(parts).filter((part) => now - part.heard > SILENCE);
  // Everything falls silent with the link, and not all in the same instant.
  const first = silent.length && now - parts.link.heard > SILENCE / 1.5 ? parts.link : silent[0];
  $("#trouble").hidden = !first;
  $("#trouble strong").textContent = first ? `${first.words} Trying again…` : "";
  $("#trouble small").textContent = first?.cause ?? "";
  if (trouble === (first ?? null)) return;
  trouble = first ?? null;
  announce("troublechange");
}
