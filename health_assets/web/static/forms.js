// The forms work without this. It moves to the first error, and stops a second send.
const wrong = document.querySelector("[aria-invalid]");
(wrong ?? document.querySelector(".error"))?.scrollIntoView({ block: "center" });
wrong?.focus();

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  const button = event.submitter;
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
