// What the page shows. Only values named `html`, which have been sanitized, are set as HTML.

const now = {
  questions: [],
  question: null,
  view: null, // The desk's last reply: the answer, the rubric and what is left.
  draft: null, // The mark on the screen. It is `touched` until it is saved or dropped.
  names: false,
  source: false,
};

const $ = id => document.getElementById(id);
const number = value => String(Math.round(value * 100) / 100).replace("-", "−");
const signed = value => (value > 0 ? "+" : "") + number(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const ticked = (rubric, ticks) => rubric.reduce((sum, item) => sum + item.points * (ticks[item.id] ?? 0), 0);
const within = (points, maximum) => Math.min(Math.max(points, 0), maximum);
const total = (rubric, { ticks, adjust }, maximum) => within(ticked(rubric, ticks) + adjust, maximum);
const allItems = rubric => Object.fromEntries(rubric.map(item => [item.id, item.points > 0 ? 1 : 0]));

function download(blob, name) {
  // Without a type of its own, a student's file is saved and never shown as part of this page.
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function warn(text) {
  $("alert").textContent = text;
  $("alert").hidden = !text;
}

function say(text) {
  $("state").textContent = text;
}

function markOf({ made, score }) {
  // Formgrader may have overruled only one of an exercise's tests.
  if (!made && now.question.exercise) return `With Formgrader’s changes it has ${counted(score, "point")}`;
  return `${made ? made.marker : "Someone in Formgrader"} gave ${counted(score, "point")}`;
}

// MathML breaks no lines, so a wide formula is made smaller before it has to scroll.
function fitFormulas(element) {
  for (const formula of element.querySelectorAll('math[display="block"]')) {
    const room = formula.clientWidth / formula.scrollWidth;
    if (room < 1) formula.style.fontSize = `${Math.max(room, 0.65)}em`;
  }
}

function drawQuestion() {
  const { question } = now;
  document.title = `Marking ${question.title}`;
  $("title").textContent = question.title;
  $("maximum").textContent = counted(question.maximum, "point");
  $("question").innerHTML = question.html;
  $("model").innerHTML = question.model.html;
  $("remarks").innerHTML = question.remarks.html;
  $("edit")?.toggleAttribute("hidden", question.exercise);
  fitFormulas($("asked"));
  $("asked").scrollTop = 0;
}

function drawProgress() {
  const { question, questions, view } = now;
  const groups = new Map(questions.map(({ group }) => [group, make("optgroup", { label: group })]));
  for (const { id, title, group, left } of questions) {
    groups.get(group).append(new Option(left ? `${title}: ${left} left` : `${title} ✓`, id, false, id === question.id));
  }
  $("questions").replaceChildren(...groups.values());
  Object.assign($("progress"), { max: view.total, value: view.total - view.left });
  const all = questions.reduce((sum, each) => sum + each.left, 0);
  const lent = view.lent ? `, ${view.lent} with assistants` : "";
  $("left").replaceChildren(
    `${view.total - view.left} of ${view.total} marked${lent}`,
    make("span", { className: "quiet" }, ` · ${all} left in all`),
  );
}

function drawAnswer() {
  const { answer, total, lent } = now.view;
  $("names")?.setAttribute("aria-pressed", now.names);
  $("as-source").setAttribute("aria-pressed", now.source);
  $("who").replaceChildren();
  drawNotes();
  if (!answer) {
    const rest = lent ? `${counted(lent, "answer")} will come back from assistants. ` : "";
    const finish = $("hand-back") ? "Press “Hand back”, and send the file." : "Nothing else is left for you.";
    const next = nextQuestion() ? `Enter goes on to ${nextQuestion().title}.` : finish;
    $("answer").replaceChildren(make("p", { className: "done" }, make("b", {}, "✓ Done"), rest, next));
    return;
  }
  const name = now.names && answer.name || `Answer ${answer.place} of ${total}`;
  $("who").append(name, " ", make("code", { className: "quiet", title: "This answer’s id" }, answer.id.slice(0, 6)));
  if (now.source) $("answer").replaceChildren(make("pre", {}, answer.source));
  else $("answer").innerHTML = answer.html;
  fitFormulas($("answer"));
  // In code, the student's own lines are what matters.
  $("answer").scrollTop = ($("answer").querySelector(".hll")?.offsetTop ?? 0) - 60;
}

function drawNotes() {
  const { answer, outdated, warning } = now.view;
  const notes = [];
  const note = (...content) => notes.push(make("div", { className: "note" }, ...content));
  if (warning) note(warning);
  if (outdated) note("The mark scheme in the source has changed since marking began. Edit the rubric to match.");
  if (answer?.score != null && answer.pending) {
    note(`${markOf(answer)}, and the answer has changed since. Confirm the mark, or change it.`);
  } else if (answer?.score != null && !answer.made) {
    note(`${markOf(answer)}. Ticking an item replaces that mark.`);
  }
  if (answer?.tested != null) {
    const take = make("button", { onclick: () => act(KEYS.t) }, make("kbd", {}, "T"), " Take that");
    note(`The tests give this code ${counted(answer.tested, "point")}. `, take);
  } else if (answer?.pending && now.question.exercise) {
    note("The tests could not run. Mark the code here, or get a readable notebook and grade again.");
  }
  if (answer?.extra) note(`It has ${counted(answer.extra, "point")} of extra credit from Formgrader besides.`);
  if (answer?.held) note(`${answer.held.marker} has this answer ${answer.held.lent ? "in a share" : "open"}.`);
  if (answer?.files) {
    const buttons = answer.files.map(name => make("button", { onclick: () => act(() => fetchFile(name)) }, name));
    // These may name the student, so beside an answer they are folded away.
    const more = answer.files.length > 1 ? "There may be more in the student’s other files" : "The grader has a note";
    const summary = make("summary", {}, answer.source ? more : "No answer could be picked out here", " ", make("kbd", {}, "F"));
    note(make("details", { open: !answer.source }, summary, answer.notes.join(" "), make("div", {}, ...buttons)));
  }
  $("notes").replaceChildren(...notes);
}

function drawMark() {
  const { draft, question, view: { answer, rubric } } = now;
  const prose = (html, className = "") => make("div", { className: `prose ${className}`, innerHTML: html });
  $("items").replaceChildren(...rubric.map((item, index) => {
    const share = draft.ticks[item.id];
    const button = make(
      "button",
      { className: item.points < 0 ? "item deduction" : "item", onclick: event => act(() => tick(index, event.shiftKey)) },
      make("kbd", {}, index < 9 ? index + 1 : "·"),
      make("div", {}, prose(item.html), prose(item.advice.html, "quiet")),
      make("b", {}, signed(item.points * (share ?? 1))),
    );
    button.setAttribute("aria-pressed", share === 0.5 ? "mixed" : Boolean(share));
    return button;
  }));
  const full = number(ticked(rubric, allItems(rubric)));
  $("sum").textContent = full === number(question.maximum) ? "" : `adds up to ${full}, not ${number(question.maximum)}`;
  for (const control of $("choices").querySelectorAll("button, textarea")) control.disabled = !answer;
  const points = total(rubric, draft, question.maximum);
  $("none").setAttribute("aria-pressed", draft.decided && !points && !Object.keys(draft.ticks).length);
  $("score").textContent = `${draft.decided ? number(points) : "–"} / ${number(question.maximum)}`;
  $("save").textContent = `${draft.touched ? "Save" : answer?.pending && draft.decided ? "Confirm" : "Next"} ⏎`;
  $("undo").disabled = !undoable.length;
  const adjusted = draft.adjust && !draft.inherited ? `, adjusted by ${signed(draft.adjust)}` : "";
  const when = at => new Date(at * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  if (draft.touched) say(`Not saved yet${adjusted}`);
  else say(answer?.made ? `${answer.made.marker}, ${when(answer.made.at)}${adjusted}` : "");
}

// The earlier comments that hold all the words typed so far.
function offered() {
  const words = now.draft.typed.toLowerCase().split(/\s+/);
  return now.view.comments.filter(text => words.every(word => text.toLowerCase().includes(word))).slice(0, 6);
}

function drawComments() {
  if ($("comment").value !== now.draft.comment) $("comment").value = now.draft.comment;
  $("comments").replaceChildren(...(now.view.answer ? offered() : []).map(text => {
    const button = make("button", { title: text, onclick: () => act(() => change({ comment: text })) }, text);
    button.setAttribute("aria-pressed", text === now.draft.comment);
    return button;
  }));
  // Below a long rubric, the comments on offer would be out of sight.
  if (document.activeElement === $("comment")) $("comments").scrollIntoView({ block: "nearest" });
}
