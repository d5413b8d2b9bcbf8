// Brevi's extension for pi. `brevi install pi` writes this file, and `brevi uninstall pi` removes it.
// It only carries events to `brevi hook pi`. Whatever goes wrong there, pi goes on as without it.

import { execFile } from "node:child_process";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const BREVI = ["brevi"];
const [PROGRAM, ...ARGUMENTS] = BREVI;
const SHELLS = ["bash", "powershell"];
const SKILLS_SECTION = /^<skills>\n(.*?<\/available_skills>)\n<\/skills>$/ms;

function ask(context: ExtensionContext, event: object): Promise<Record<string, string>> {
  return new Promise<Record<string, string>>((resolve) => {
    const limits = { timeout: 30_000, maxBuffer: 1 << 28, windowsHide: true };
    const child = execFile(PROGRAM, [...ARGUMENTS, "hook", "pi"], limits, (error, reply) => {
      try {
        resolve((!error && JSON.parse(reply)) || {});
      } catch {
        resolve({});
      }
    });
    const session_id = context.sessionManager.getSessionId();
    child.stdin?.on("error", () => {}).end(JSON.stringify({ ...event, cwd: context.cwd, session_id }));
  }).catch(() => ({}));
}

export default function (pi: ExtensionAPI) {
  try {
    pi.registerMcpServer("brevi", { command: PROGRAM, args: [...ARGUMENTS, "mcp"], exposure: "direct" });
  } catch {
    // This pi has no MCP client, or Brevi is installed both for the user and in the project.
  }

  pi.on("tool_result", async (event, context) => {
    const [first, ...rest] = event.content;
    // What a script's own call returns goes to the script, which may parse it.
    if (!SHELLS.includes(event.toolName) || event.parentToolCallId || first?.type !== "text") return;
    const { output } = await ask(context, {
      event: "output",
      command: event.input.command,
      output: first.text,
      failed: event.isError,
      saved: event.details?.fullOutputPath,
    });
    if (!output) return;
    return { content: [{ ...first, text: output }, ...rest], structuredContent: event.structuredContent };
  });

  pi.on("before_agent_start", async (event, context) => {
    const section = SKILLS_SECTION.exec(event.systemPrompt)?.[1];
    if (!section && !event.systemPrompt.includes("<available_skills>")) return;
    const entries = context.sessionManager.getBranch();
    const { catalog, skills } = await ask(context, {
      event: "prompt",
      prompt: event.prompt ?? "",
      catalog: section ?? event.systemPrompt,
      origin: entries[0] && `${entries[0].id} ${entries[0].timestamp}`,
      has_reply: entries.some((entry) => entry.type === "message" && entry.message.role === "assistant"),
    });
    const message = skills ? { customType: "brevi-skills", content: skills, display: false } : undefined;
    const options = event.systemPromptOptions;
    if (!catalog || catalog === (section ?? event.systemPrompt)) return { message };
    // To replace the whole prompt would shut out what later extensions add to their own sections.
    if (section && options?.sections && options.forceSystemPrompt === undefined) {
      options.sections.skills = catalog;
      return { message };
    }
    return { message, systemPrompt: section ? event.systemPrompt.replace(section, () => catalog) : catalog };
  });

  pi.on("session_compact", async (_, context) => void (await ask(context, { event: "compaction" })));
}
