// What lies over a draft's text: the dialog, passing messages, and the warning about the connection.
import { ask, refill } from "./server.js";

export const [dialog, toast, connection] = ["dialog", "toast", "connection"].map((id) => document.getElementById(id));
const { page, login } = document.getElementById("draft").dataset;

export function warn(trouble) {
  const text = trouble.status === 404 ? "This draft has been deleted, or is no longer shared with you. " : `${trouble.message} `;
  const advice = trouble.isPassing ? "What you type is kept in this browser. " : "";
  connection.hidden = false;
  if (connection.firstChild?.textContent === text + advice) return;
  const link = Object.assign(document.createElement("a"), { textContent: "Log in again", href: `${login}?next=${encodeURIComponent(page)}` });
  connection.replaceChildren(text + advice, trouble.status === 401 ? link : "");
}

let toastTimer;

export function tell(message, undo) {
  const button = undo ? Object.assign(document.createElement("button"), { textContent: "Undo", className: "link", onclick: undo }) : "";
  toast.replaceChildren(message, button);
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 10000);
}

let dialogUrl;

export const reopenDialog = () => openDialog(dialogUrl);

export async function openDialog(url) {
  try {
    showDialog(await ask(url));
    dialogUrl = url;
  } catch (trouble) {
    complain(trouble.status === 404 ? "That is no longer there." : trouble.message);
  }
}

export function showDialog(html) {
  dialog.innerHTML = html;
  refill(dialog);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus]")?.focus();
  dialog.querySelector(".cited")?.scrollIntoView({ block: "center" });
}

export function complain(message) {
  const notice = dialog.open && dialog.querySelector("[data-trouble]");
  if (notice) Object.assign(notice, { textContent: message, hidden: false });
  else tell(message);
}
