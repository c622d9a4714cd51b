// Keeps the text in the browser, so that a reload loses nothing.
const KEY = "lexsubcon.draft";
const FORMAT_VERSION = 1;
const EXAMPLE = `It was an awful morning to commence a long journey. The roads were slick, the sky was gloomy, \
and our old van made a peculiar noise whenever we looked into the cause.

Click any word to see what could take its place, or replace all this with your own text.`;

export function loadDraft() {
  const fresh = { text: EXAMPLE, simpler: false };
  try {
    return { ...fresh, ...JSON.parse(localStorage.getItem(KEY)) };
  } catch {
    return fresh;
  }
}

// False if the browser's storage is full or switched off.
export function saveDraft(text, simpler) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ format_version: FORMAT_VERSION, text, simpler }));
    return true;
  } catch {
    return false;
  }
}

// Otherwise a tab that was left open would write its older text over the new one.
export const whenAnotherTabSaves = (load) => addEventListener("storage", (event) => event.key === KEY && load());
