// Brevi's plugin for OpenCode. `brevi install opencode` writes this file, and `brevi uninstall
// opencode` removes it. It only carries events to `brevi hook opencode`. Whatever goes wrong there,
// OpenCode goes on as without it.

import { execFile } from "node:child_process";

const BREVI = ["brevi"];
const [PROGRAM, ...ARGUMENTS] = BREVI;
const REMEMBERED_CATALOGS = 16;

export const Brevi = async ({ directory }) => {
  const ask = (event) =>
    new Promise((resolve) => {
      const limits = { timeout: 30_000, maxBuffer: 1 << 28, windowsHide: true };
      const child = execFile(PROGRAM, [...ARGUMENTS, "hook", "opencode"], limits, (error, reply) => {
        try {
          resolve((!error && JSON.parse(reply)) || {});
        } catch {
          resolve({});
        }
      });
      child.stdin?.on("error", () => {}).end(JSON.stringify({ ...event, cwd: directory }));
    }).catch(() => ({}));

  // Every request repeats the system prompt, so the hook is asked only once for each.
  const catalogs = new Map();
  const conversations = new Map();
  const shortened = (catalog, session_id) => {
    const key = `${session_id} ${catalog}`;
    const event = { event: "catalog", catalog, session_id, ...conversations.get(session_id) };
    if (!catalogs.has(key)) catalogs.set(key, ask(event));
    if (catalogs.size > REMEMBERED_CATALOGS) catalogs.delete(catalogs.keys().next().value);
    return catalogs.get(key);
  };

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const said = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (!said.length) return;
      const prompt = said.map((part) => part.text).join("\n");
      const { skills } = await ask({ event: "prompt", prompt, session_id: sessionID });
      if (!skills) return;
      // Parts are sent in the order of their ids.
      const { id, messageID } = parts.at(-1);
      parts.push({ id: `${id}0`, sessionID, messageID, type: "text", text: skills, synthetic: true });
    },

    // OpenCode calls this before the next hook, which is not shown the messages.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const first = messages[0]?.info;
      const has_reply = messages.some(({ info }) => info.role === "assistant");
      conversations.set(first?.sessionID, { origin: first?.time?.created, has_reply });
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      for (const [at, text] of system.entries()) {
        if (!text.includes("<available_skills>")) continue;
        system[at] = (await shortened(text, sessionID)).catalog ?? text;
      }
    },

    event: async ({ event }) => {
      if (event.type !== "session.compacted") return;
      await ask({ event: "compaction", session_id: event.properties.sessionID });
    },

    "tool.execute.after": async ({ tool, args }, result) => {
      if (tool !== "bash") return;
      const { output } = await ask({
        event: "output",
        command: args?.command,
        output: result.output,
        exit_code: result.metadata?.exit,
        saved: result.metadata?.outputPath,
      });
      if (output) result.output = output;
    },
  };
};
