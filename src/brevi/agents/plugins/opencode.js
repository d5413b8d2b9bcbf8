// Brevi's plugin for OpenCode. `brevi install opencode` writes this file, and `brevi uninstall
// opencode` removes it. It only carries events to `brevi hook opencode`. Whatever goes wrong there,
// OpenCode goes on as without it.

import { execFile } from "node:child_process";

const BREVI = ["brevi"];
const [PROGRAM, ...ARGUMENTS] = BREVI;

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

  return {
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
