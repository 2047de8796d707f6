// Keeps a view up to date. Without this script every view still works, on reloading.
"use strict";

const { version, versionPath } = document.body.dataset;
const offline = document.getElementById("offline");

// A run in progress is redrawn in place, so that the reader's scrolling is kept.
async function redraw(shown) {
  const response = await fetch(location.href);
  const latest = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  offline.hidden = latest != null;
  if (latest && latest.innerHTML != shown.innerHTML && getSelection().isCollapsed) {
    shown.replaceWith(latest);
  }
}

// Any other view is loaded again when the record changes, but not under the reader's hands.
async function reloadIfChanged() {
  const response = await fetch(versionPath);
  offline.hidden = response.status != 403; // the server was started again, with a new address
  const busy = document.querySelector("input:is([type=checkbox]:checked, :focus), select:focus") || !getSelection().isCollapsed;
  if (response.ok && await response.text() != version && !busy) {
    location.reload();
  }
}

async function poll() {
  const running = document.querySelector("main.running");
  try {
    if (!document.hidden) {
      await (running ? redraw(running) : reloadIfChanged());
    }
  } catch {
    offline.hidden = false;
  }
  setTimeout(poll, running ? 1000 : 2000);
}

if (version) {
  setTimeout(poll, 1000);
}
