"use strict";
const review = JSON.parse(document.getElementById("data").textContent);
const reviewer = document.getElementById("reviewer");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const itemOf = (card) => review.items[card.dataset.number];
const isDecided = (card) => Boolean(itemOf(card).decision || itemOf(card).means.trim());
const questions = all('.card[data-asks="1"]');
let isUnsaved = false;

function draw(card) {
  const item = itemOf(card);
  const state = item.decision || (item.means.trim() && "explained");
  for (const each of [card, ...all(`[data-item="${card.dataset.number}"]`)]) {
    each.dataset.state = state;
  }
  for (const button of all("[data-decision]", card)) {
    button.setAttribute("aria-pressed", button.dataset.decision === item.decision);
  }
  for (const button of all("[data-claim]", card)) {
    button.setAttribute("aria-pressed", item.claims.includes(button.dataset.claim));
  }
  for (const input of all("input", card)) input.value = item[input.name];
  if (item.means || item.note) card.querySelector(".fields").hidden = false;
}

function count() {
  const done = questions.filter(isDecided).length;
  document.getElementById("progress").textContent = `${done} of ${questions.length} decided`;
}

function change(card, changes) {
  Object.assign(itemOf(card), changes);
  isUnsaved = true;
  document.getElementById("saved").hidden = true;
  draw(card);
  count();
}

function goTo(card) {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "center" });
}

function goToNext(from) {
  const at = questions.indexOf(from) + 1;
  const next = [...questions.slice(at), ...questions.slice(0, at)].find((x) => !isDecided(x));
  if (next) goTo(next);
  else (reviewer.value.trim() ? document.getElementById("save") : reviewer).focus();
}

function decide(card, decision) {
  const isUndone = itemOf(card).decision === decision;
  change(card, isUndone ? { decision: "" } : { decision, means: "" });
  if (decision === "differs" && !isUndone) showFields(card, "note");
  else if (!isUndone) goToNext(card);
}

function showFields(card, name) {
  card.querySelector(".fields").hidden = false;
  card.querySelector(`[name="${name}"]`).focus();
}

// The questions that a heading's section raises, its own included.
function questionsUnder(heading) {
  const cards = all(".card", heading);
  let next = heading.nextElementSibling;
  for (; next && Number(next.dataset.level) > Number(heading.dataset.level); next = next.nextElementSibling) {
    cards.push(...all(".card", next));
  }
  return cards.filter((card) => questions.includes(card));
}

// A text that raises no question of its own can still be given a meaning.
function explain(text) {
  let number = review.items.findIndex((item) => item.text === text.dataset.key);
  if (number < 0) {
    const blank = { place: "", decision: "", means: "", claims: [], note: "" };
    number = review.items.push({ ...blank, text: text.dataset.key }) - 1;
    const card = document.getElementById("new-card").content.firstElementChild.cloneNode(true);
    card.id = `item-${number}`;
    card.dataset.number = number;
    card.querySelector("blockquote").textContent = text.dataset.key;
    text.closest(".passage").append(card);
  }
  showFields(document.getElementById(`item-${number}`), "means");
}

function asToml() {
  const value = (x) => JSON.stringify(x).replaceAll("\x7f", "\\u007F");
  const lines = (table) => Object.entries(table).map(([key, x]) => `${key} = ${value(x)}\n`).join("");
  const items = review.items.map(({ place, text, decision, means, claims, note, under }) => {
    const answer = means.trim() ? { means } : { decision };
    const rest = { ...(claims.length && { claims }), note, ...(under && { under }) };
    return `\n[[items]]\n${lines({ place, text, ...answer, ...rest })}`;
  });
  return lines({ format: review.format, reviewer: reviewer.value.trim(), rules: review.rules }) + items.join("");
}

function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([asToml()], { type: "application/toml" }));
  link.download = "review.toml";
  link.click();
  isUnsaved = false;
  document.getElementById("unsigned").hidden = Boolean(reviewer.value.trim());
  document.getElementById("saved").hidden = false;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const card = target.closest(".card");
  if (button?.dataset.decision) decide(card, button.dataset.decision);
  else if (button?.dataset.claim) {
    const others = itemOf(card).claims.filter((claim) => claim !== button.dataset.claim);
    const wasChosen = others.length < itemOf(card).claims.length;
    change(card, { claims: wasChosen ? others : [...others, button.dataset.claim] });
  } else if (button?.matches(".more")) showFields(card, "means");
  else if (button?.matches(".section")) {
    const open = questionsUnder(button.closest(".passage")).filter((each) => !isDecided(each));
    for (const each of open) change(each, { decision: "irrelevant" });
    goToNext(open.at(-1));
  } else if (button?.id === "next") goToNext();
  else if (button?.id === "save") save();
  else if (target.dataset.item && !target.dataset.key) {
    goTo(document.getElementById(`item-${target.dataset.item}`));
  }
});

document.addEventListener("dblclick", ({ target }) => target.dataset.key && explain(target));

document.addEventListener("input", ({ target }) => {
  const card = target.closest(".card");
  isUnsaved = true;
  if (target.name === "means") change(card, { means: target.value, decision: "" });
  else if (card) change(card, { note: target.value });
});

document.addEventListener("keydown", (event) => {
  const card = event.target.closest(".card");
  if (event.target.matches("input")) {
    if (event.key === "Enter") goToNext(card);
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const button = card?.querySelector(key === "m" ? ".more" : `[data-decision^="${CSS.escape(key)}"]`);
  if (key === "n") goToNext(card);
  else if (button) button.click();
  else return;
  event.preventDefault();
});

window.addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

for (const button of all(".section")) {
  button.hidden = !questionsUnder(button.closest(".passage")).length;
}
all(".card").forEach(draw);
count();
questions.find((card) => !isDecided(card))?.focus({ preventScroll: true });
