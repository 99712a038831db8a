// Conveniences. Every page works without them.
const root = document.documentElement;
const all = (selector) => document.querySelectorAll(selector);

for (const button of all("[data-theme-switch]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
    dispatchEvent(new Event("themechange"));
  });
}

for (const button of all("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("#words")?.select();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.requestSubmit();
  } else if (event.key === "Escape") {
    for (const menu of all(".menu[open]")) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  }
});

addEventListener("click", (event) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
  const shows = event.target.closest("[data-shows]")?.dataset.shows;
  if (shows) frames.outline.location.replace(shows);
});

// A form that changes something is sent once, however often its button is pressed.
addEventListener("submit", (event) => {
  const form = event.target;
  const question = form.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) event.preventDefault();
  else if ((event.submitter?.formMethod || form.method) === "post") form.ariaBusy = "true";
});
addEventListener("pageshow", () => all("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// A preview follows its form at once. Typed text waits for Enter or the button.
addEventListener("change", ({ target }) => {
  if (target.matches("[data-applies-changes] :is(select, [type=radio], [name=sheet], [name=address_column])")) {
    sessionStorage.setItem("scrolled", scrollY);
    target.form.requestSubmit();
  }
});
if (sessionStorage.getItem("scrolled") && !document.querySelector("[data-live]")) {
  scrollTo(0, Number(sessionStorage.getItem("scrolled")));
  sessionStorage.removeItem("scrolled");
}

// An upload shows its progress, and one that is too large is refused before it is sent.
for (const form of all("[data-most-bytes]")) {
  const { files } = form.elements;
  const most = Number(form.dataset.mostBytes);
  files.addEventListener("change", () => {
    const size = [...files.files].reduce((sum, file) => sum + file.size, 0);
    files.setCustomValidity(size > most ? `An upload may hold ${most / 2 ** 20} MB at most.` : "");
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const bar = form.querySelector("progress");
    if (!bar.hidden) return;
    bar.hidden = false;
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onloadend = () => {
      bar.hidden = true;
      if (request.status === 200) location.assign(request.responseURL);
      else form.submit(); // so that the browser shows why
    };
    request.open("POST", form.action);
    request.send(new FormData(form));
  });
}

// A price makes no sense as a percentage.
document.querySelector("[name=condition]")?.addEventListener("change", ({ target }) => (target.form.elements.value.value = ""));

// Keeps empty fields out of an address that may be shared.
addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "get") return;
  for (const name of new Set(formData.keys())) {
    if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
  }
}, true);

if (matchMedia("(max-width: 860px)").matches) {
  for (const details of all("[data-closed-on-phones]")) details.open = false;
  document.querySelector(".side [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}

const typedInto = (field) => field.value !== field.defaultValue;
const textFields = () => [...all("input:not([type]), input[type=search], input[type=number], textarea")];
const keyOf = (field) => `${field.form?.getAttribute("action")} ${field.name}`;

function reloadKeepingTypedText() {
  addEventListener("pagehide", () => {
    const typed = textFields().filter((field) => typedInto(field) && field.name !== "notify"); // it may hold a password
    sessionStorage.setItem("typed", JSON.stringify(typed.map((field) => [keyOf(field), field.value, field === document.activeElement])));
  });
  location.reload();
}
for (const [key, value, hadFocus] of JSON.parse(sessionStorage.getItem("typed") ?? "[]")) {
  const field = textFields().find((each) => keyOf(each) === key && !typedInto(each));
  if (field) field.value = value;
  if (hadFocus) field?.focus();
}
sessionStorage.removeItem("typed");

// While a job runs, its part of the page is fetched again; when it ends, the whole page is.
async function follow(part) {
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-live]");
    if (!fresh) return reloadKeepingTypedText();
    const controls = () => [...part.querySelectorAll("a, button")];
    const focused = controls().find((control) => control === document.activeElement)?.outerHTML;
    part.replaceChildren(...fresh.childNodes);
    controls().find((control) => control.outerHTML === focused)?.focus({ preventScroll: true });
  }
  setTimeout(follow, response?.ok ? 1000 : 5000, part);
}
for (const part of all("[data-live]")) setTimeout(follow, 500, part);
