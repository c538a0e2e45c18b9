// The forms work without this. It moves to the first error, stops a second send, and keeps what
// was typed and not sent until the page is seen again. A reload discards that.

const UNSENT = "unsent";
const TYPED = "input:not([type=hidden], [type=file]), select, textarea";

// A form for one day, rule or session is not the same form as that for another.
const SUBJECT = "[type=hidden]:is([name=date], [name='was.date'], [name=rule], [name=id])";
const keyOf = (form) =>
  [form.getAttribute("action"), form.getAttribute("id"), ...[...form.querySelectorAll(SUBJECT)].map((f) => f.value)].join(" ");
const nameOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);
const isTicked = (field) => field.type === "radio" || field.type === "checkbox";

const wasOf = (field) => field.form.elements[`was.${field.name}`];

function isChanged(field) {
  if (wasOf(field) && field.type === "radio") return field.checked && field.value !== wasOf(field).value;
  if (wasOf(field)) return field.value !== wasOf(field).value;
  if (isTicked(field)) return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
}

function keepUnsent() {
  const kept = JSON.parse(sessionStorage.getItem(UNSENT) ?? "{}");
  for (const form of document.querySelectorAll("form[method=post]:not([data-saves-nothing])")) {
    // A refused form came back with what was typed as its defaults, which only `was` sees through.
    const refused = form.querySelector(".error");
    const fields = [...form.querySelectorAll(TYPED)].filter((field) => (refused && !wasOf(field)) || isChanged(field));
    if (form.ariaBusy || !fields.length) continue;
    const values = fields.map((field) => [nameOf(field), isTicked(field) ? field.checked : field.value]);
    kept[keyOf(form)] = Object.fromEntries(values);
  }
  sessionStorage.setItem(UNSENT, JSON.stringify(kept));
}

function restoreUnsent() {
  const kept = JSON.parse(sessionStorage.getItem(UNSENT) ?? "{}");
  for (const form of document.querySelectorAll("form[method=post]")) {
    const fields = [...form.querySelectorAll(TYPED)];
    const values = fields.length && kept[keyOf(form)];
    if (!values) continue;
    delete kept[keyOf(form)];
    for (const field of fields.filter((each) => nameOf(each) in values)) {
      field[isTicked(field) ? "checked" : "value"] = values[nameOf(field)];
      if (isChanged(field)) field.closest("details")?.setAttribute("open", "");
    }
    if (!fields.some(isChanged)) continue;
    form.append(Object.assign(document.createElement("p"), { className: "notice", textContent: "Not saved yet." }));
  }
  sessionStorage.setItem(UNSENT, JSON.stringify(kept));
}

if (performance.getEntriesByType("navigation")[0]?.type === "reload") sessionStorage.removeItem(UNSENT);
restoreUnsent();
addEventListener("pagehide", keepUnsent);

// A refused form's answer takes the address of its page, so that Back and Reload send nothing again.
if ("posted" in document.body.dataset && document.referrer) history.replaceState(null, "", document.referrer);

// A link to a folded field unfolds it.
const unfold = () => document.querySelector(":target")?.closest("details")?.setAttribute("open", "");
addEventListener("hashchange", unfold);
addEventListener("load", unfold);

// After the load, since the jump to an address's fragment takes the focus.
addEventListener("load", () => setTimeout(() => {
  const wrong = document.querySelector("[aria-invalid]");
  (wrong ?? document.querySelector(".error"))?.scrollIntoView({ block: "center" });
  wrong?.focus();
}));

// The values shown for one day are not those of another that is picked, and Save goes to that one.
document.querySelector("[type=date][form]")?.addEventListener("change", ({ target }) => {
  for (const field of target.form.querySelectorAll(TYPED)) {
    if (!isChanged(field)) field.value = "";
    wasOf(field).value = "";
  }
  document.querySelector(".eyebrow").textContent = `Saves to ${target.value}`;
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.submitter?.name === "open") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  const button = event.submitter;
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
