// The slider, and the stages that fit in its budget: for the selected box, or else the live frame.

import { classes } from "./changes.js";
import { $, call, copyOf, on, percent, repeat } from "./common.js";
import { selection } from "./selection.js";
import { trouble } from "./trouble.js";

const BUDGETS = [1, 2, 3, 5, 10, 20, 50, 100, 250, 0]; // milliseconds; 0: no limit
const budget = () => BUDGETS[$("#budget").value];
const milliseconds = (seconds) => `${(1000 * seconds).toFixed(1)} ms`;

export function keepAsking() {
  $("#budget").oninput = showBudget;
  showBudget();
  on("troublechange", () => show("", ""));
  repeat(400, ask, (error) => show("", trouble ? "" : error.message));
}

function showBudget() {
  $("#allowed").textContent = $("#budget").ariaValueText = budget() ? `${budget()} ms` : "no limit";
}

async function ask() {
  if (trouble) return;
  if (!classes.size) return show("", "Once something is taught, answers appear here.");
  const region = selection && { picture: selection.picture, box: selection.box };
  const answer = await call("classify", { budget: budget() / 1000, ...region }, 2000);
  const { label, guess, unknown, confidence, elapsed, stages } = answer;
  if (trouble) return;
  if (label) show(label, `${percent(confidence)} sure, in ${milliseconds(elapsed)}`, stages, true);
  else if (unknown) show("Nothing it knows", `after ${milliseconds(elapsed)}`, stages);
  else show("Out of time", `It would guess “${guess}”. Allow more to be sure.`, stages);
}

function show(verdict, detail, stages = [], named = false) {
  $("#verdict").textContent = verdict;
  $("#verdict").classList.toggle("named", named);
  $("#detail").textContent = detail;
  $("#stages").replaceChildren(...stages.map(row));
}

function row({ leader, left, time }) {
  const element = copyOf("#stage");
  [milliseconds(time), leader, left].forEach((text, index) => (element.cells[index].textContent = text));
  return element;
}
