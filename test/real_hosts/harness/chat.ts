import { eventStream, newId } from "./model.ts";

/** An input that is a string goes as a free-form call. */
function toolCall({ tool: name, input }, index) {
  const call = typeof input === "string"
    ? { type: "custom", custom: { name, input } }
    : { type: "function", function: { name, arguments: JSON.stringify(input) } };
  return { index, id: newId("call"), ...call };
}

/** The model's side of OpenAI's chat completions, for the hosts that speak it. */
export const CHAT = {
  endpoint: /^\/v1\/chat\/completions$/,
  read: ({ messages, tools }) => ({ messages, offersTools: tools?.length > 0 }),
  fromModel: ({ role }) => role === "assistant",
  reply(steps, { stream }) {
    const [{ tool, text, tokens = 1 }] = steps;
    const message = { role: "assistant", ...tool ? { tool_calls: steps.map(toolCall) } : { content: text } };
    const answer = {
      id: newId("chat"),
      object: stream ? "chat.completion.chunk" : "chat.completion",
      choices: [{ index: 0, [stream ? "delta" : "message"]: message, finish_reason: tool ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: tokens, completion_tokens: 0, total_tokens: tokens },
    };
    return stream ? eventStream([answer, "[DONE]"]) : Response.json(answer);
  },
};
