// The server's answers, each kept under its whole request. The page looks up the request for the
// text as it is now, so an answer for an older text can never be shown.
const KEPT = 2000;
const RETRY_MS = 1500;

export class Answers {
  isLost = false;
  #known = new Map();
  #running = new Map();
  #wanted = new Set();
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  // {value} or {error} if it is known. Otherwise it is asked for, if `ask`.
  get(path, body, ask) {
    const key = JSON.stringify([path, body]);
    this.#wanted.add(key);
    if (ask && !this.isLost && !this.#known.has(key) && !this.#running.has(key)) this.#fetch(key, path, body);
    return this.#known.get(key);
  }

  // Gives up whatever has not been looked up since the last call.
  tidy() {
    for (const [key, request] of this.#running) {
      if (!this.#wanted.has(key)) request.abort();
    }
    for (const key of this.#known.keys()) {
      if (this.#known.size <= KEPT + this.#wanted.size) break;
      if (!this.#wanted.has(key)) this.#known.delete(key);
    }
    this.#wanted.clear();
  }

  async #fetch(key, path, body) {
    const request = new AbortController();
    this.#running.set(key, request);
    try {
      const headers = { "Content-Type": "application/json" };
      const reply = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal: request.signal });
      if (reply.status > 500) throw new Error("busy, or gone from behind a proxy");
      const content = await reply.json();
      this.#known.set(key, reply.ok ? { value: content } : { error: content.error });
    } catch {
      if (!request.signal.aborted && !this.isLost) this.#awaitServer();
    }
    this.#running.delete(key);
    this.#changed();
  }

  async #awaitServer() {
    this.isLost = true;
    while (this.isLost) {
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
      this.isLost = !(await fetch("health").catch(() => null))?.ok;
    }
    this.#changed();
  }
}
