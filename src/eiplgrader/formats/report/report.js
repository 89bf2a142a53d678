"use strict";

// The fields of each table that data.py writes.
const TABLES = {
  runs: ["tests"],
  programs: ["code", "vote", "problem", "run"],
  findings: ["verdict", "reason", "feedback", "note"],
  answers: ["question", "text", "points", "finding", "variants", "shown"],
  grades: ["student", "name", "answer", "verdict", "reason", "score", "mistake", "override"],
};
const LABELS = JSON.parse(document.body.dataset.labels);
const COLOURS = Number(document.body.dataset.colours);
const MOST_NAMED = 12;

const data = Object.fromEntries(Object.keys(TABLES).map((table) => [table, []]));
for (const [table, fields] of JSON.parse(document.getElementById("data").textContent)) {
  const record = {};
  TABLES[table].forEach((name, place) => { record[name] = fields[place]; });
  data[table].push(record);
}

// Children that are strings become text nodes, so nothing a student wrote is parsed as HTML.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function marked(tag, text, number) {
  const made = element(tag, number ? `phrase-${(number - 1) % COLOURS}` : "", text);
  if (number) made.dataset.phrase = number;
  return made;
}

function scrollable(made) {
  made.tabIndex = 0;
  return made;
}

function testTable(tests) {
  const headings = ["Test", "Expected", "Got"].map((text) => element("th", "", text));
  const rows = tests.map(([call, expected, got, passed]) =>
    element("tr", passed ? "passed" : "failed",
      element("td", "", call), element("td", "", expected),
      element("td", "", `${passed ? "✓" : "✗"} ${got}`)));
  return element("table", "tests",
    element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...rows));
}

function variantView(answer, place) {
  const [number, pieces, lines = {}] = answer.variants[place] ?? [];
  const phrases = (pieces ?? [[answer.text || "(no answer)", 0]])
    .map(([text, phrase]) => (phrase ? marked("mark", text, phrase) : text));
  const words = element("blockquote", "", ...phrases);
  words.dir = "auto";
  const program = data.programs[number];
  if (!program) return [words];
  const code = program.code.trimEnd().split("\n")
    .map((line, index) => marked("span", `${line}\n`, lines[index + 1]));
  const { tests } = data.runs[program.run];
  return [words, element("div", "columns",
    element("div", "",
      program.code && element("p", "caption", "Code written from the answer"),
      program.code && scrollable(element("pre", "code", element("code", "", ...code))),
      program.problem && element("p", "quiet", program.problem)),
    tests.length && testTable(tests))];
}

function evidenceView(answer) {
  const view = element("div");
  const buttons = answer.variants.map(([number], place) => {
    const { vote } = data.programs[number];
    const button = element("button", `key ${vote}`, `Variant ${place + 1}: ${vote}`);
    button.addEventListener("click", () => choose(place));
    return button;
  });
  function choose(place) {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === place));
    view.replaceChildren(...variantView(answer, place));
  }
  choose(answer.shown);
  return [element("div", "legend", ...buttons), view];
}

function questionCode(id) {
  const code = document.querySelector(`.question[data-question="${CSS.escape(id)}"] .code`);
  return code && element("div", "asked",
    element("p", "caption", "Code that the student read"), code.cloneNode(true));
}

function overrideCommand(grades, answer) {
  const quote = (word) => (/^[\w@.+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const names = [grades[0].student, answer.question];
  return ["eiplgrader override", grades.length > 1 && "--identical",
    names.some((name) => name.startsWith("-")) && "--", ".", ...names.map(quote), "correct",
  ].filter(Boolean).join(" ");
}

function detailView(grades) {
  const [grade] = grades;
  const answer = data.answers[grade.answer];
  const finding = data.findings[answer.finding];
  const students = grades.slice(0, MOST_NAMED)
    .map((each) => (each.name ? `${each.name} (${each.student})` : each.student));
  if (grades.length > MOST_NAMED) students.push(`${grades.length - MOST_NAMED} more`);
  const facts = [
    ["From", students.join(", ")],
    ["Score", grade.score !== null && `${grade.score} of ${answer.points}`],
    ["Override", grade.override && [
      ...grade.override, `the grader found: ${finding.verdict}, ${LABELS[finding.reason]}`,
    ].filter(Boolean).join(" · ")],
    ["For staff", finding.note],
    ["Feedback", grade.verdict !== "review" && !grade.override && finding.feedback],
    ["To settle", grade.verdict === "review" && element("span", "",
      element("code", "command", overrideCommand(grades, answer)),
      " or incorrect, in this report's folder")],
  ].filter(([, value]) => value);
  const list = element("dl", "facts",
    ...facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
  return element("div", "detail", ...evidenceView(answer),
    element("div", "columns", questionCode(answer.question), list));
}

// One line for one student, or for all who gave the same answer.
function answerRow(grades) {
  const [grade] = grades;
  const answer = data.answers[grade.answer];
  const who = grades.length > 1 ? `${grades.length} students` : grade.name || grade.student;
  const row = element("details", "", element("summary", "",
    element("span", `badge ${grade.verdict}`, grade.verdict),
    element("bdi", "who", who),
    element("span", "quiet", answer.question),
    element("bdi", "words", answer.text.slice(0, 300)),
    element("span", "quiet why", LABELS[grade.reason] ?? grade.reason)));
  row.addEventListener("toggle", () => row.append(detailView(grades)), { once: true });
  return row;
}

// Only one page of rows is ever in the document, however large the class.
function pagedList(list, pageSize) {
  const [rows, status, previous, next] =
    [".rows", "[role=status]", ".previous", ".next"].map((part) => list.querySelector(part));
  let items = [];
  let start = 0;
  function draw(from) {
    start = from;
    const page = items.slice(start, start + pageSize);
    rows.replaceChildren(...page.map(answerRow));
    const [first, last, total] =
      [start + 1, start + page.length, items.length].map((number) => number.toLocaleString("en"));
    status.textContent = items.length ? `${first}–${last} of ${total}` : "No answer matches.";
    previous.disabled = start === 0;
    next.disabled = start + pageSize >= items.length;
    previous.hidden = next.hidden = items.length <= pageSize;
  }
  for (const [button, step] of [[previous, -pageSize], [next, pageSize]]) {
    button.addEventListener("click", () => {
      draw(start + step);
      rows.querySelector("summary").focus();
    });
  }
  return (shown) => {
    items = shown;
    draw(0);
  };
}

function startQueue(list) {
  const identical = new Map();
  for (const grade of data.grades.filter((each) => each.verdict === "review")) {
    if (!identical.has(grade.answer)) identical.set(grade.answer, []);
    identical.get(grade.answer).push(grade);
  }
  pagedList(list, 10)([...identical.values()].sort((a, b) => b.length - a.length));
}

function startSearch(form) {
  const show = pagedList(document.getElementById("results"), 25);
  const { words, question, verdict, reason } = form.elements;
  const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  let mistake = 0;
  function filter() {
    const wanted = plain(words.value).split(/\s+/).filter(Boolean);
    const [inQuestion, withVerdict, forReason] = [question.value, verdict.value, reason.value];
    document.getElementById("one-mistake").hidden = !mistake;
    show(data.grades.filter((grade) => {
      const answer = data.answers[grade.answer];
      return (!inQuestion || answer.question === inQuestion)
        && (!withVerdict || grade.verdict === withVerdict)
        && (!forReason || grade.reason === forReason)
        && (!mistake || grade.mistake === mistake)
        && wanted.every((word) =>
          (grade.searched ??= plain(`${grade.student} ${grade.name} ${answer.text}`)).includes(word));
    }).map((grade) => [grade]));
  }
  function showOnly(choice) {
    for (const field of [words, question, verdict, reason]) field.value = choice[field.name] ?? "";
    mistake = Number(choice.mistake ?? 0);
    filter();
  }
  form.addEventListener("input", (event) => {
    if (event.target !== words) mistake = 0;
    filter();
  });
  form.addEventListener("reset", () => showOnly({}));
  for (const button of document.querySelectorAll("[data-show]")) {
    button.addEventListener("click", () => {
      showOnly(button.dataset);
      document.getElementById("answers").scrollIntoView();
      document.querySelector("#results summary")?.focus({ preventScroll: true });
    });
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  words.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    document.querySelector("#results summary")?.focus();
  });
  filter();
}

function move(step) {
  const rows = [...document.querySelectorAll(".rows summary")];
  const here = rows.indexOf(document.activeElement.closest("details")?.firstChild);
  const onScreen = rows.find((row) => row.getBoundingClientRect().top > 0);
  (here < 0 ? onScreen : rows[here + step])?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") document.querySelector("[name=words]").focus();
  else if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else return;
  event.preventDefault();
});

const queue = document.getElementById("queue");
if (queue) startQueue(queue);
startSearch(document.getElementById("filters"));
