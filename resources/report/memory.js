// Brings the reader's choices back after Back. The browser would refill the controls and tell no script.

const MILLISECONDS_BETWEEN_SAVES = 100; // browsers refuse to rewrite their history more often

function rememberChoices() {
  const controls = [...document.querySelectorAll("input[id], select[id]")];
  for (const control of document.querySelectorAll("input, select")) control.autocomplete = "off";
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  for (const [id, value] of (cameBack && history.state) || []) {
    if (byId(id) && byId(id).value !== value) choose(byId(id), value);
  }
  let pending = null;
  const save = () => {
    pending = null;
    history.replaceState(controls.map(({ id, value }) => [id, value]), "");
  };
  for (const event of ["input", "click"]) {
    document.addEventListener(event, () => (pending ??= setTimeout(save, MILLISECONDS_BETWEEN_SAVES)));
  }
  save();
}
