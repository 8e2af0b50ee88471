// Talking to the server, and keeping what was typed until it has arrived there.
export const { person } = document.querySelector("script[data-person]").dataset;

// `status` is 0 without a connection, and 401 once the login has run out.
export class Trouble extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get isPassing() {
    return this.status === 0 || this.status === 401 || this.status >= 500;
  }
}

const cookie = (name) => document.cookie.split("; ").find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
// A new login changes the token, so the page's own is only for when a proxy hides the cookies.
const token = () => cookie("csrftoken") ?? document.querySelector("[name=csrfmiddlewaretoken]").value;
const offline = () => new Trouble(0, "There is no connection to the server.");
const loggedOut = () => new Trouble(401, "Your login has run out.");

function refusal(status, body) {
  if (status === 401) return loggedOut();
  let reasons;
  try {
    const flat = (value) => (typeof value === "string" ? [value] : Object.values(value).flatMap(flat));
    reasons = flat(JSON.parse(body)).join(" ");
  } catch {
    reasons = new DOMParser().parseFromString(body, "text/html").querySelector("main p")?.textContent;
  }
  return new Trouble(status, reasons || (status === 413 ? "That is too large for the server." : "The server could not do that."));
}

function checkPerson() {
  // What one person typed must never be sent under the next one's login.
  if (document.cookie && cookie("wherefrom_person") !== person) throw loggedOut();
}

export async function ask(url, method = "GET", data = undefined) {
  checkPerson();
  let response, body;
  try {
    const headers = { "X-CSRFToken": token(), "Content-Type": "application/json" };
    const signal = AbortSignal.timeout(30000);
    response = await fetch(url, { method, headers, signal, body: data && JSON.stringify(data), redirect: "manual" });
    body = await response.text();
  } catch {
    throw offline();
  }
  if (response.type === "opaqueredirect") throw loggedOut();
  if (!response.ok) throw refusal(response.status, body);
  return response.headers.get("Content-Type")?.includes("json") ? JSON.parse(body) : body;
}

// fetch cannot say how much of an upload has gone.
export function upload(url, form, onProgress) {
  return new Promise((resolve, reject) => {
    checkPerson();
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.setRequestHeader("X-CSRFToken", token());
    request.upload.onprogress = ({ loaded, total }) => onProgress(Math.floor((100 * loaded) / total));
    request.onerror = () => reject(offline());
    request.onload = () => (request.status < 300 ? resolve(JSON.parse(request.response)) : reject(refusal(request.status, request.response)));
    request.send(form);
  });
}

const prefix = `draft:${person}:`;
export const kept = {
  // False if storage is full or switched off.
  set(key, value) {
    try {
      localStorage.setItem(prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
  under(start) {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix + start));
      return keys.sort().map((key) => [key.slice(prefix.length), JSON.parse(localStorage[key])]);
    } catch {
      return [];
    }
  },
  get(key) {
    return this.under(key).find(([found]) => found === key)?.[1];
  },
  drop(key) {
    try {
      localStorage.removeItem(prefix + key);
    } catch {} // Storage is switched off.
  },
};

// A field with data-keep gets back what was typed into it, until its form has been sent.
document.addEventListener("input", ({ target }) => target.dataset.keep && kept.set(target.dataset.keep, target.value));

export function refill(root) {
  for (const field of root.querySelectorAll("[data-keep]")) {
    const value = kept.get(field.dataset.keep);
    if (value === undefined) continue;
    if (field.type === "radio") field.checked = field.value === value;
    else field.value = value;
  }
}

export function forget(root) {
  for (const field of root.querySelectorAll("[data-keep]")) kept.drop(field.dataset.keep);
}

addEventListener("click", (event) => {
  const button = event.target.closest("[data-confirm]");
  if (!button) return;
  if (!confirm(button.dataset.confirm)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button.form?.action.endsWith("/delete/")) {
    for (const [key] of kept.under(`${button.form.action.match(/(\d+)\/delete\/$/)[1]}:`)) kept.drop(key);
  }
}, true);
