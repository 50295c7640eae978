/** Every host has a network namespace to itself, so one port serves them all. */
export const MODEL_PORT = 8377;
export const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`;

export const newId = (prefix) => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

/** Server-sent events. One with a `type` is named after it; a string is sent as it is. */
export function eventStream(events) {
  const frames = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${
      typeof event === "string" ? event : JSON.stringify(event)
    }\n\n`
  );
  return new Response(frames.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** All the strings in a piece of JSON, one to a line, so that tests need not know where a host puts its text. */
function textOf(value) {
  if (typeof value === "string") return value;
  return Object.values(value ?? {}).map(textOf).filter(Boolean).join("\n");
}

/**
 * Plays the model from a script. A step is one reply: `{ tool, input }`, `{ text }`, a list of those, or a function
 * that makes one from what the model has just heard. `tokens` on a step sets the usage that it reports. When the steps
 * run out, the model says "done". `subagents` maps a word of a subagent's task to that subagent's steps.
 */
export class ScriptedModel {
  /** What was new in each request: `heard[0]` is the opening, and `heard[n]` followed the nth step. */
  heard = [];
  /** The same for each subagent. */
  subagents = {};
  /** The whole first request, with the system prompt and the tools' descriptions. */
  opening;
  #faults = [];
  #server;

  constructor(host, socket, { steps = [], subagents = {} }) {
    for (const word of Object.keys(subagents)) this.subagents[word] = [];
    const answer = async (request) => {
      const { pathname } = new URL(request.url);
      if (request.method !== "POST" || !host.endpoint.test(pathname)) return Response.json({}, { status: 404 });
      const body = await request.json();
      const { messages, offersTools } = host.read(body);
      // Hosts ask for titles and summaries on the side, without tools.
      if (!offersTools) return host.reply([{ text: "{}" }], body, pathname);
      this.opening ??= textOf(body);
      const first = messages.findIndex(host.fromModel);
      const task = textOf(first < 0 ? messages : messages.slice(0, first));
      const word = Object.keys(subagents).find((word) => task.includes(word));
      const [script, heard] = word ? [subagents[word], this.subagents[word]] : [steps, this.heard];
      const step = script[heard.length] ?? { text: "done" };
      heard.push(textOf(messages.slice(messages.findLastIndex(host.fromModel) + 1)));
      return host.reply([typeof step === "function" ? await this.#decide(step, heard) : step].flat(), body, pathname);
    };
    this.#server = Deno.serve({ path: socket, onListen() {} }, answer);
  }

  // A host would retry an HTTP error for minutes, so a failed assertion ends the turn and is thrown by `close`.
  async #decide(step, heard) {
    try {
      return await step(heard.at(-1));
    } catch (fault) {
      this.#faults.push(fault);
      return { text: "done" };
    }
  }

  async close() {
    await this.#server.shutdown();
    if (this.#faults.length) throw this.#faults[0];
  }
}
