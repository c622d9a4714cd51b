// The searchable list. Only the items in view are built, so its size doesn't slow the page.

const ITEMS_PER_PAGE = 20;

class ItemList {
  constructor(run, shownFirst) {
    Object.assign(this, { run, shownFirst });
    this.shown = ITEMS_PER_PAGE;
    this.opened = new Set(run.items.slice(0, 1));
    byId("pos").append(...Object.entries(PARTS_OF_SPEECH).map(([pos, name]) => option(pos, name)));
    for (const id of ["search", "pos", "outcome"]) {
      byId(id).addEventListener("input", () => this.show(ITEMS_PER_PAGE));
    }
    byId("more").addEventListener("click", () => {
      const firstNew = this.shown;
      this.show(firstNew + ITEMS_PER_PAGE);
      byId("items").children[firstNew].firstChild.focus();
    });
  }

  show(shown = this.shown) {
    const { run } = this;
    const [query, pos, outcome] = ["search", "pos", "outcome"].map((id) => byId(id).value);
    const search = new Search(query);
    const found = search.find(
      run.items.filter((item) => (!pos || item.pos === pos) && (!outcome || this.outcome(item) === outcome)),
      (item) => [...goldWords(item).map(([word]) => word), ...item.top.map(run.word)],
    );
    this.shown = shown;
    byId("found").textContent = `${count(found.length)} of ${count(run.items.length)} items.`;
    byId("items").replaceChildren(...found.slice(0, shown).map((item) => this.entry(item, search)));
    byId("more").hidden = found.length <= shown;
    byId("no-items").hidden = found.length > 0;
    this.shownFirst(found[0]);
  }

  outcome(item) {
    if (!item.gold.length) return null;
    if (this.run.isRight(item.top[0])) return "right";
    for (let at = item.first; at < item.first + item.size; at++) {
      if (this.run.isRight(at)) return "outranked";
    }
    return "missed";
  }

  entry(item, search) {
    const view = new ItemView(this.run, item, search);
    const details = element("details", { open: this.opened.has(item) }, view.summary());
    const fill = () => details.children.length > 1 || details.append(view.table());
    if (details.open) fill();
    details.addEventListener("toggle", () => {
      this.opened[details.open ? "add" : "delete"](item);
      fill();
    });
    return details;
  }
}
