// Every page works without this file. It signs in from a link, keeps pages fresh, and adds keys.
"use strict";

function signInFromLink() {
  const form = document.getElementById("enter");
  if (!form || location.pathname !== "/enter" || !location.hash) return;
  form.elements.link.value = location.hash;
  history.replaceState(null, "", "/enter");
  form.submit();
}

function showLocalTimes() {
  const format = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], format);
  }
}

// A part is replaced only if the server's copy has changed, and never under someone's typing.
function update(part, fresh, seen) {
  const fields = [...part.querySelectorAll("#text, #message")];
  const inUse = fields.some((field) => field.value || field === document.activeElement);
  if (!fresh || inUse || fresh.outerHTML === seen.get(part)) return;
  seen.set(part, fresh.outerHTML);
  delete part.dataset.watch;
  Object.assign(part.dataset, fresh.dataset);
  part.replaceChildren(...fresh.childNodes);
}

async function keepFresh() {
  const parts = [...document.querySelectorAll("[data-live]")];
  const seen = new Map(parts.map((part) => [part, part.outerHTML]));
  const watched = () => document.querySelector("[data-watch]")?.dataset;
  const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));
  while (watched()) {
    await sleep(watched().pause);
    if (document.hidden) continue;
    try {
      const reply = await fetch(watched().watch);
      if (reply.status === 401) return;
      if (!reply.ok) throw new Error(reply.statusText);
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      for (const part of parts) update(part, page.getElementById(part.id), seen);
      showLocalTimes();
    } catch {
      await sleep(2 + 3 * Math.random()); // the server may be restarting
    }
  }
}

function pressKey(event) {
  const field = event.target.closest("textarea, select, input:not([type=checkbox])");
  if (field?.hasAttribute("aria-keyshortcuts") && ["Escape", "Enter"].includes(event.key)) {
    field.blur();
  } else if (field && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    field.form.requestSubmit();
  } else if (!(field || event.ctrlKey || event.metaKey || event.altKey || event.repeat)) {
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
    control.click();
  }
}

document.documentElement.classList.add("scripted");
document.addEventListener("keydown", pressKey);
addEventListener("hashchange", signInFromLink);
signInFromLink();
keepFresh();
showLocalTimes();
