// Where the page's requests go in a share: to the answers in this file, as desk.py would reply.
"use strict";

const desk = (() => {
  const share = JSON.parse(document.getElementById("share").textContent);
  const key = `optcourse-${share.share}`;
  let marks = {}; // By answer. The browser keeps them, if it can, until they are handed back.
  let kept = true;
  let handedBack = true;

  function load() {
    try {
      if (kept) marks = JSON.parse(localStorage.getItem(key)) ?? {}; // Another tab may have marked.
    } catch {
      kept = false;
    }
  }

  function store() {
    handedBack = false;
    try {
      localStorage.setItem(key, JSON.stringify(marks));
    } catch {
      kept = false;
    }
  }

  const waits = answer => !marks[answer.id];
  const left = ({ answers }) => ({ left: answers.filter(waits).length, total: answers.length });
  const stamp = answer => String(marks[answer.id]?.at ?? "");

  function view(question, id, step) {
    const { answers, rubric } = question;
    const here = answers.findIndex(answer => answer.id === id);
    let answer = [...answers.slice(here + 1), ...answers].find(waits);
    if (step != null) {
      answer = here < 0 ? step && answers.at(Math.min(step, 0)) : answers.at((here + step) % answers.length);
    }
    const mark = marks[answer?.id];
    const made = mark && {
      made: { ...mark, marker: share.marker },
      score: total(rubric, mark, question.maximum),
      comment: mark.comment,
      pending: false,
    };
    const comments = answers.map(each => marks[each.id]?.comment).filter(Boolean);
    return {
      ...left(question),
      answer: answer ? { ...answer, ...made, stamp: stamp(answer), place: answers.indexOf(answer) + 1 } : null,
      rubric,
      comments: [...new Set([...comments, ...question.comments])],
      warning: kept ? "" : "This browser cannot keep your marks. Press “Hand back” before you close it.",
    };
  }

  document.getElementById("hand-back").onclick = () => {
    load();
    const made = Object.values(marks).map(({ before, ...mark }) => mark);
    const back = { format: share.format, share: share.share, marker: share.marker, marks: made };
    download(new Blob([JSON.stringify(back, null, 1)]), `marks by ${share.marker}.json`);
    handedBack = true;
    say(`The file holds ${counted(made.length, "mark")}. Send it to your instructor.`);
  };
  addEventListener("beforeunload", event => kept || handedBack || event.preventDefault());

  return async (verb, asked) => {
    load();
    if (verb === "overview") {
      return { marker: share.marker, share: true, questions: share.questions.map(each => ({ ...each, ...left(each) })) };
    }
    const question = share.questions.find(each => each.id === asked.question);
    const answer = question.answers.find(each => each.id === asked.id);
    if (verb === "go") return view(question, asked.id, asked.step);
    if (stamp(answer) !== asked.stamp) {
      return { ...view(question, asked.id, 0), conflict: verb === "undo" ? "undo" : "mark" };
    }
    if (verb === "undo") {
      const { before } = marks[answer.id];
      if (before) marks[answer.id] = before;
      else delete marks[answer.id];
      store();
      return view(question, answer.id, 0);
    }
    const { id, digest } = answer;
    const { ticks, adjust, comment } = asked;
    const when = { at: Date.now() / 1000, before: marks[id] };
    marks[id] = { question: question.id, id, digest, stamp: answer.stamp, ticks, adjust, comment, ...when };
    store();
    return { ...view(question, id), saved: stamp(answer) };
  };
})();
