// The forms work without this. It moves to the first error, and stops a second send.

// After the load, since the jump to an address's fragment takes the focus.
addEventListener("load", () => setTimeout(() => {
  const wrong = document.querySelector("[aria-invalid]");
  (wrong ?? document.querySelector(".error"))?.scrollIntoView({ block: "center" });
  wrong?.focus();
}));

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  const button = event.submitter;
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
