// Where the page's requests go when `optcourse mark` serves it: to desk.py.
"use strict";

const desk = (() => {
  const given = location.hash.match(/token=(\w+)/);
  if (given) {
    sessionStorage.token = given[1];
    history.replaceState(null, "", location.pathname);
  }
  // Pasting the address of a restarted server changes only the part after the #.
  addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());

  return async (verb, asked) => {
    const reply = await fetch(`api/${verb}`, {
      method: "POST",
      headers: { Authorization: `token ${sessionStorage.token}` },
      body: JSON.stringify(asked),
    }).catch(() => {
      throw Error("The server does not answer, so this was not saved. Earlier marks are safe. " +
        "Run “optcourse mark” again, and open the address that it prints.");
    });
    if (!reply.ok) {
      throw Error((await reply.json().catch(() => ({}))).error ?? "The server failed: see its terminal.");
    }
    return verb === "file" ? reply.blob() : reply.json();
  };
})();
