// The gate of examples/gate, between the official TypeScript client and the real filesystem server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const beside = (relative) => path.join(import.meta.dirname, relative);
const BINARY = path.resolve(process.env.RULEPROOF ?? beside("../../target/debug/ruleproof"));
const SERVER = [process.execPath, beside("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"), "files"];
const GATE = ["rulebook.yaml", "--config", "gate.yaml"];

/** A scratch folder with the example's files, which goes when the test ends. */
function scratch(t) {
  const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ruleproof-gate-")));
  const clients = [];
  t.after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    fs.rmSync(cwd, { recursive: true });
  });
  const at = (...names) => path.join(cwd, ...names);
  const run = (...args) => execFileSync(BINARY, args, { cwd, encoding: "utf8", stdio: "pipe" });
  fs.cpSync(beside("../../examples/gate/files"), at("files"), { recursive: true });

  async function connect() {
    const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: {} } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(cwd).href }] }));
    const args = ["gate", ...GATE, "--", ...SERVER];
    clients.push(client);
    await client.connect(new StdioClientTransport({ command: BINARY, args, cwd, env: { HOME: at("files") }, stderr: "ignore" }));
    const tools = (await client.listTools()).tools.map((tool) => tool.name).sort();
    async function call(name, args) {
      const result = await client.callTool({ name, arguments: args });
      return { ...result._meta["ruleproof/decision"], text: result.content.map((block) => block.text).join("\n") };
    }
    return { tools, call, close: () => client.close() };
  }
  return { at, run, connect, read: (name) => fs.readFileSync(at(name), "utf8") };
}

function example(t) {
  const folder = scratch(t);
  const original = (name) => fs.readFileSync(beside(`../../examples/gate/${name}`), "utf8");
  const key = folder.run("keygen", "editor.key").trim();
  fs.writeFileSync(folder.at("rulebook.yaml"), original("rulebook.yaml").replace(/[0-9a-f]{64}/, key));
  fs.writeFileSync(folder.at("gate.yaml"), original("gate.yaml"));
  return folder;
}

/** The logged statuses, which a backtest must give too. */
function replayed({ run, read }) {
  const recorded = read("gate.jsonl").trim().split("\n").map((line) => JSON.parse(line).status);
  const { rows } = JSON.parse(run("backtest", "rulebook.yaml", "gate.jsonl", "--rows", "--format", "json"));
  assert.deepEqual(rows.map((row) => row.status), recorded);
  return recorded;
}

test("reads are allowed, within their limit", async (t) => {
  const folder = example(t);
  const { tools, call } = await folder.connect();
  assert.deepEqual(tools, ["edit_file", "list_directory", "move_file", "read_multiple_files", "read_text_file", "write_file"]);
  assert.equal((await call("read_text_file", { path: "published/hours.txt", head: 5 })).text, "The office opens at nine.");
  await call("write_file", { path: "drafts/long.txt", content: "line\n".repeat(900) });
  assert.equal((await call("read_text_file", { path: "drafts/long.txt" })).text.match(/line/g).length, 500);
  const both = await call("read_multiple_files", { paths: ["published/hours.txt", "private/salaries.txt"] });
  assert.doesNotMatch(both.text, /nine|March/);
  assert.deepEqual(replayed(folder), ["ALLOW", "ALLOW", "LIMIT", "BLOCK"]);
});

test("a refused write leaves no file, by any spelling of its path", async (t) => {
  const folder = example(t);
  fs.symlinkSync("../private", folder.at("files/drafts/door"));
  fs.symlinkSync("../private/new.txt", folder.at("files/drafts/dangling"));
  fs.symlinkSync("../private/salaries.txt", folder.at("files/drafts/last"));
  fs.symlinkSync("../private", folder.at("files/drafts/caf\u00e9"));
  const contents = () => ["", "private", "drafts"].map((name) => fs.readdirSync(folder.at("files", name)));
  const before = contents();
  const { call } = await folder.connect();
  const spellings = [
    folder.at("files/private/new.txt"),
    `${folder.at("files/drafts")}/../private/new.txt`,
    "private/new.txt",
    "./private//new.txt",
    "drafts/missing/../../private/new.txt",
    "drafts/door/new.txt",
    "drafts/dangling",
    "drafts/last",
    "drafts/cafe\u0301/new.txt",
    "PRIVATE/new.txt",
    "~/private/new.txt",
    '"private/new.txt"',
    "drafts\\..\\private\\new.txt",
  ];
  for (const spelling of spellings) {
    assert.equal((await call("write_file", { path: spelling, content: "x" })).status, "BLOCK", spelling);
  }
  assert.deepEqual(contents(), before);
  assert.equal(folder.read("files/private/salaries.txt"), "Salaries are reviewed in March.\n");
  assert.equal(replayed(folder).length, spellings.length);
});

test("a paused call runs once when approved, and its replay is refused, also after a restart", async (t) => {
  const folder = example(t);
  const edit = { path: "published/hours.txt", edits: [{ oldText: "nine", newText: "nine sharp" }] };
  const first = await folder.connect();
  assert.match((await first.call("edit_file", edit)).text, /^PAUSE: An editor approves/);

  const { pending } = JSON.parse(folder.run("gate", "pending", "--config", "gate.yaml", "--format", "json"));
  assert.deepEqual(pending.map((call) => call.arguments.edits), [edit.edits]);
  folder.run("gate", "approve", ...GATE, `${pending[0].id}`, "--key", "editor.key", "--yes");

  assert.equal((await first.call("edit_file", { ...edit, edits: [{ oldText: "nine", newText: "" }] })).status, "PAUSE");
  assert.equal((await first.call("edit_file", edit)).outcome, "ran");
  assert.deepEqual((await first.call("edit_file", edit)).rejected, ["replayed"]);
  await first.close();
  assert.deepEqual((await (await folder.connect()).call("edit_file", edit)).rejected, ["replayed"]);

  assert.equal(folder.read("files/published/hours.txt"), "The office opens at nine sharp.\n");
  assert.deepEqual(replayed(folder), ["PAUSE", "PAUSE", "ALLOW", "PAUSE", "PAUSE"]);
  assert.doesNotMatch(folder.read("gate.jsonl"), /sharp/);
});

test("what init writes serves reads only, and the client's roots widen nothing", async (t) => {
  const folder = scratch(t);
  folder.run("init", "--from-mcp", "--", ...SERVER);
  const { tools, call } = await folder.connect();
  assert.ok(tools.includes("directory_tree") && !tools.some((tool) => /write|edit|move|create/.test(tool)));
  assert.match((await call("read_text_file", { path: "published/hours.txt" })).text, /nine/);
  assert.deepEqual((await call("write_file", { path: "new.txt", content: "x" })).ruleIds, ["role_permits_tool"]);
  assert.equal((await call("list_allowed_directories", {})).text, `Allowed directories:\n${folder.at("files")}`);
});
