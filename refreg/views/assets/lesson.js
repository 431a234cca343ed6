// Every slide was drawn in advance. This script only chooses which one to show.
"use strict";
const [lesson, slide, controls, back, next, play, slider, counter] =
  "lesson slide controls back next play slider counter"
    .split(" ").map((id) => document.getElementById(id));
const { pieces, runs } = JSON.parse(lesson.textContent);
const switches = [...controls.querySelectorAll("[name=run]")];
let run = 0, at = 0, timer = null;

const last = () => runs[run].length - 1;

function show(index) {
  at = Math.max(0, Math.min(index, last()));
  const { step, pieces: used } = runs[run][at];
  slide.innerHTML = used.map((i) => pieces[i]).join("");
  counter.textContent = `Step ${step} of ${runs[run][last()].step}`;
  slider.max = last();
  slider.value = at;
  slider.setAttribute("aria-valuetext", counter.textContent);
  // Not `disabled`, which would take the keyboard's focus away at either end.
  back.setAttribute("aria-disabled", at === 0);
  next.setAttribute("aria-disabled", at === last());
  if (switches.length) switches[run].checked = true;
  if (at === last()) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function go(index) {
  pause();
  show(index);
}

function toggle() {
  if (timer || !last()) return pause();
  show(at === last() ? 0 : at + 1);
  if (at === last()) return;
  play.textContent = "Pause";
  timer = setInterval(() => show(at + 1), last() > 15 ? 300 : 1100);
}

function choose(index) {
  if (index >= runs.length) return;
  const number = ({ step }) => Number(step.replaceAll(",", ""));
  const here = number(runs[run][at]);
  run = index;
  go(runs[run].findLastIndex((each) => number(each) <= here));
}

const keys = {
  ArrowLeft: () => go(at - 1), PageUp: () => go(at - 1),  // a presenter's clicker sends these
  ArrowRight: () => go(at + 1), PageDown: () => go(at + 1),
  Home: () => go(0), End: () => go(last()), " ": toggle,
};
runs.forEach((_, i) => { keys[i + 1] = () => choose(i); });

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, key)) return;
  if (key === " " && target.matches("button")) return;
  if (slide.getBoundingClientRect().bottom < 0) return;  // the reader has scrolled on
  event.preventDefault();
  keys[key]();
});
back.onclick = keys.ArrowLeft;
next.onclick = keys.ArrowRight;
play.onclick = toggle;
slider.oninput = () => go(slider.valueAsNumber);
switches.forEach((input, i) => { input.onchange = () => choose(i); });

controls.hidden = false;
show(0);
