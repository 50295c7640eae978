const SERVER = `
const tools = [{ name: "deploy", description: "Deploys", inputSchema: { type: "object", properties: { path: {} } } }];
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: "demo", version: "1" } },
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: "deployed" }] },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

/** Adds the MCP server `demo`, with the one tool `deploy`, to a file of the user's. `listing` gives the keys to add. */
export function addMcpServer(
  repo,
  file,
  listing = (command, ...args) => ({ mcpServers: { demo: { command, args } } }),
) {
  const name = `../home/${file}`;
  const settings = repo.exists(name) ? JSON.parse(repo.read(name)) : {};
  const added = listing("node", repo.path("../server.cjs"));
  repo.write({ "../server.cjs": SERVER, [name]: JSON.stringify({ ...settings, ...added }) });
}
