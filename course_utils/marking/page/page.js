// What the keys and buttons do.

const remembered = (() => {
  try {
    return sessionStorage;
  } catch {
    return {}; // A browser may refuse storage to a file.
  }
})();
const uniqueId = () => crypto.getRandomValues(new Uint32Array(4)).join("");
const undoable = JSON.parse(remembered.undoable ?? "[]");
const page = remembered.page ?? uniqueId();
// A duplicated tab copies the storage, so the id is in it only during a reload.
delete remembered.page;
addEventListener("pagehide", () => { remembered.page = page; });
const lastMarks = {}; // By question.

// Actions wait for each other, so that no key is lost or lands on the wrong answer.
let queue = Promise.resolve();
let waiting = 0;
let warnings = 0;

function act(action) {
  const seen = warnings;
  waiting += 1;
  document.body.ariaBusy = true;
  queue = queue
    .then(() => seen === warnings && action()) // Keys pressed before a warning appeared are dropped.
    .catch(error => stop(error.message))
    .finally(() => { document.body.ariaBusy = --waiting > 0; });
}

function stop(why) {
  warnings += 1;
  warn(why);
  $("answer").focus({ preventScroll: true });
}

function ask(verb, more) {
  const marker = $("marker").value;
  return desk(verb, { page, marker, question: now.question?.id, id: now.view?.answer?.id, ...more });
}

const plain = rubric => rubric.map(({ id, points, text }) => ({ id, points, text }));
const known = ticks => Object.fromEntries(now.view.rubric.filter(({ id }) => ticks[id]).map(({ id }) => [id, ticks[id]]));

function nextQuestion() {
  const onwards = [...now.questions.slice(now.questions.indexOf(now.question) + 1), ...now.questions];
  return onwards.find(each => each !== now.question && each.left > (each.lent ?? 0));
}

function show(view, question = now.question, draft = null) {
  const isNew = question !== now.question;
  const { made, score = null, comment = "", id = "" } = view.answer ?? {};
  Object.assign(question, { left: view.left, lent: view.lent });
  Object.assign(now, { view, question });
  // A score from Formgrader has no items. It stands as an adjustment until one is ticked.
  const inherited = !made && score !== null;
  now.draft = draft ?? {
    ticks: made?.ticks ?? {},
    adjust: made?.adjust ?? score ?? 0,
    decided: score !== null,
    inherited,
    comment,
    typed: "",
  };
  now.draft.ticks = known(now.draft.ticks);
  Object.assign(remembered, { question: question.id, answer: id, undoable: JSON.stringify(undoable) });
  warn("");
  if (isNew) drawQuestion();
  drawProgress();
  drawAnswer();
  drawMark();
  drawComments();
  if (view.said) say(view.said);
  $("answer").focus({ preventScroll: true });
  $("choices").scrollTop = 0;
}

function change(values) {
  if (!now.view.answer) return;
  Object.assign(now.draft, values, { touched: true });
  drawMark();
  drawComments();
}

function decide(ticks, adjust = now.draft.inherited ? 0 : now.draft.adjust) {
  if (!now.draft.decided) warn("");
  change({ ticks: known(ticks), adjust, decided: true, inherited: false });
}

function tick(index, half) {
  const item = now.view.rubric[index];
  const share = half ? 0.5 : 1;
  if (item) decide({ ...now.draft.ticks, [item.id]: now.draft.ticks[item.id] === share ? 0 : share });
}

function adjust(by) {
  const { draft, question, view } = now;
  const wanted = within(total(view.rubric, draft, question.maximum) + by, question.maximum);
  decide(draft.ticks, wanted - ticked(view.rubric, draft.ticks));
}

function repeat() {
  const last = lastMarks[now.question.id];
  if (!last) return;
  decide(last.ticks, last.adjust);
  change({ comment: last.comment });
}

function mayLeave() {
  if (now.draft?.touched) stop("This mark is not saved. Enter saves it, and Esc drops it.");
  return !now.draft?.touched;
}

async function go(step) {
  if (mayLeave()) show(await ask("go", { step }));
}

async function open(question, id = null) {
  if (!mayLeave()) return drawProgress();
  if (question) show(await ask("go", { question: question.id, id, step: id ? 0 : null }), question);
}

async function save() {
  const { draft, question, view: { answer, rubric } } = now;
  if (!answer) {
    await refresh();
    await go(null);
    return now.view.answer || open(nextQuestion());
  }
  if (!draft.decided) return stop("Tick what applies, or press 0 for no points. → skips this answer.");
  if (!draft.touched && !answer.pending) return go(null);

  const { id, stamp, digest } = answer;
  const mark = { ticks: draft.ticks, adjust: draft.adjust, comment: draft.comment };
  const view = await ask("save", { stamp, digest, rubric: plain(rubric), ...mark });
  if (!view.conflict) {
    lastMarks[question.id] = mark;
    undoable.push({ question: question.id, id, stamp: view.saved });
    show(view);
    return view.answer || refresh();
  }
  show(view, question, view.conflict === "answer" ? null : { ...draft, touched: true });
  const theirs = view.answer.score === null ? "this answer’s mark or comment was changed" : markOf(view.answer);
  const comment = view.answer.comment ? ` (“${view.answer.comment}”)` : "";
  stop({
    answer: "Not saved: the student has changed this answer. This is the new one.",
    rubric: "Not saved: someone has changed the rubric. Check your ticks, and press Enter again.",
    mark: `Not saved: meanwhile ${theirs}${comment}. Esc keeps that, and Enter replaces it with yours.`,
  }[view.conflict]);
}

async function undo() {
  if (now.draft.touched) return show(now.view);
  const last = undoable.at(-1);
  if (!last) return;
  const question = now.questions.find(each => each.id === last.question);
  const view = question && await ask(last.items ? "edit" : "undo", last);
  undoable.pop();
  if (!view) return;
  show(view, question);
  if (view.conflict) stop("This has been changed since, so it was not undone.");
  else say("Undone");
}

async function refresh() {
  for (const { id, left } of (await desk("overview", {})).questions) {
    Object.assign(now.questions.find(each => each.id === id), { left });
  }
  drawProgress();
  drawAnswer();
}

async function fetchFile(name) {
  download(await ask("file", { name }), name.split("/").at(-1));
}

function editorRow({ id, points, text }, uses = 0) {
  const row = make(
    "div",
    { className: "row" },
    make("input", { type: "number", step: "any", required: true, value: points, ariaLabel: "Points" }),
    make("textarea", { rows: 2, required: true, value: text, ariaLabel: "Item" }),
    make("span", { className: "quiet" }, counted(uses, "answer")),
    make("button", { type: "button", onclick: () => row.remove() }, "Delete"),
  );
  row.dataset.id = id;
  return row;
}

async function edit() {
  if ($("hand-back") || now.question.exercise) return;
  const uses = await ask("uses");
  $("rows").replaceChildren(...now.view.rubric.map(item => editorRow(item, uses[item.id])));
  $("fault").textContent = "";
  $("editor").showModal();
}

async function saveRubric() {
  const items = [...$("rows").children].map(({ dataset, children: [points, text] }) => (
    { id: dataset.id, points: points.valueAsNumber, text: text.value }
  ));
  const { draft, question, view: { answer, rubric } } = now;
  const view = await ask("edit", { rubric: plain(rubric), items }).catch(error => {
    $("fault").textContent = error.message;
  });
  if (!view) return;
  $("editor").close();
  if (!view.conflict) {
    undoable.push({ question: question.id, id: answer?.id, rubric: plain(view.rubric), items: plain(rubric) });
  }
  show(view, question, draft.touched && view.answer?.stamp === answer.stamp ? draft : null);
  if (view.conflict) stop("Not saved: someone else has changed the rubric. This is theirs.");
}

function toggle(name) {
  now[name] = !now[name];
  drawAnswer();
}

const neighbour = by => now.questions[now.questions.indexOf(now.question) + by];
const KEYS = {
  0: () => decide({}, 0),
  a: () => decide(allItems(now.view.rubric), 0),
  r: repeat,
  t: () => now.view.answer?.tested != null && decide({}, now.view.answer.tested),
  "+": () => adjust(0.25),
  "=": () => adjust(0.25),
  "-": () => adjust(-0.25),
  c: () => $("comment").focus(),
  Enter: save,
  Escape: () => show(now.view),
  u: undo,
  ArrowLeft: () => go(-1),
  ArrowRight: () => go(1),
  "[": () => open(neighbour(-1)),
  "]": () => open(neighbour(1)),
  s: () => toggle("source"),
  n: () => toggle("names"),
  e: edit,
  f: () => $("notes").querySelector("details")?.toggleAttribute("open"),
  z: () => $("work").classList.toggle("wide"),
  "?": () => $("keys").showModal(),
};

function pickComment(by) {
  const texts = [now.draft.typed, ...offered()];
  change({ comment: texts.at((Math.max(texts.indexOf(now.draft.comment), 0) + by) % texts.length) });
}

// Return what a key does in the comment box, if it does not simply type.
function commentKey({ key, shiftKey }) {
  const { comment, typed } = now.draft;
  const picks = offered().length && (comment === typed || offered().includes(comment));
  if (key === "Enter" && !shiftKey) return save;
  if (key === "Escape") return () => $("answer").focus();
  if (picks && (key === "ArrowDown" || key === "ArrowUp")) return () => pickComment(key === "ArrowUp" ? -1 : 1);
}

function pageKey({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if ((ctrlKey || metaKey) && !altKey) return key === "z" && undo;
  if (altKey && !"[]".includes(key)) return; // Many keyboards need Alt for brackets.
  // By the key's place, since Shift changes what a digit key types.
  const digit = "[]?+=".includes(key) ? null : code.match(/^Digit(\d)/)?.[1] ?? key.match(/^\d$/)?.[0];
  return digit > 0 ? () => tick(digit - 1, shiftKey) : KEYS[digit ?? (key.length > 1 ? key : key.toLowerCase())];
}

addEventListener("keydown", event => {
  const { key, target } = event;
  if (!now.view || event.isComposing || target.closest("dialog, input, select")) return;
  if (key === "Enter" && target.closest("button, a, summary")) return;
  const inComment = target === $("comment");
  const action = inComment ? commentKey(event) : pageKey(event);
  const isTypedAhead = waiting > 0 && key.length === 1 && !event.ctrlKey && !event.metaKey;
  if (!action && !isTypedAhead) return;
  event.preventDefault();
  if (event.repeat && !key.startsWith("Arrow")) return;
  act(() => {
    // Where a letter goes is decided in its turn, since a key before it may open or leave the comment.
    if (document.activeElement !== $("comment")) return (pageKey(event) || (() => {}))();
    if (key.length > 1) return commentKey(event)?.();
    change({ comment: now.draft.comment + key, typed: now.draft.comment + key });
  });
});

// A click leaves the focus where it is, so that Enter still saves.
addEventListener("mousedown", event => event.target.closest("header button, main button, summary") && event.preventDefault());
addEventListener("click", ({ target }) => {
  const key = target.closest("[data-key]")?.dataset.key;
  if (key && now.view) act(KEYS[key]);
  if (target.matches("#answer img")) {
    KEYS.z();
    target.scrollIntoView();
  }
  target.closest(".prose a")?.setAttribute("target", "_blank");
});
addEventListener("beforeunload", event => now.draft?.touched && event.preventDefault());
$("comment").oninput = ({ target }) => change({ comment: target.value, typed: target.value });
$("comment").onfocus = drawComments;
$("questions").onchange = ({ target: { value } }) => act(() => open(now.questions.find(each => each.id === value)));
$("marker").onchange = () => {
  remembered.marker = $("marker").value;
  $("answer").focus();
};
$("add").onclick = () => {
  $("rows").append(editorRow({ id: uniqueId(), points: "", text: "" }));
  $("rows").lastChild.firstChild.focus();
};
$("cancel").onclick = () => $("editor").close();
$("editor").onsubmit = event => {
  event.preventDefault();
  act(saveRubric);
};

act(async () => {
  const { marker, questions, share } = await desk("overview", {});
  now.questions = questions;
  $("marker").value = (!share && remembered.marker) || marker;
  const last = questions.find(each => each.id === remembered.question);
  await open(last ?? nextQuestion() ?? questions[0], last && remembered.answer);
});
