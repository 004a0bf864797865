// Asks the server through the official TypeScript client, and prints what it got.
// Its arguments are the protocol's revision or "legacy", and the server's command.
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

async function main(revision, command, ...args) {
  const mode = revision === "legacy" ? "legacy" : { pin: revision };
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  const { tools } = await client.listTools();
  const refused = await client.callTool({ name: "explain", arguments: { path: "missing.py" } });
  const review = await client.callTool({ name: "review", arguments: { path: "." } });
  const version = client.getNegotiatedProtocolVersion();
  console.log(JSON.stringify({ version, tools, refused, review }));
  await client.close();
}

main(...process.argv.slice(2));
