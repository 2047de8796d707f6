// Written by git claimset init. Delete this line to keep your own changes.
//
// Puts each tool call to the guard of the lab record, and gives each session its
// opening briefing. opencode 1 calls server, and opencode 2 calls setup.
import { execFile } from "node:child_process";

const REFUSED = 2;

// Runs git claimset. It never rejects: without the tool, work goes on unguarded.
function claimset(verb, cwd, input = "") {
  return new Promise((resolve) => {
    const args = ["claimset", verb, "--agent", "opencode"];
    const child = execFile("git", args, { cwd, timeout: 30_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}); // it may end before it has read its input
    child.stdin.end(input);
  });
}

function plugin(cwd) {
  const briefings = new Map(); // the hook fires on every call of the model
  return {
    async guard(tool, input) {
      const call = JSON.stringify({ cwd, tool_name: tool, tool_input: input });
      const { code, stderr } = await claimset("guard", cwd, call);
      if (code === REFUSED) throw new Error(stderr.trim());
    },
    async brief(session, add) {
      if (!briefings.has(session)) briefings.set(session, claimset("briefing", cwd));
      const { code, stdout } = await briefings.get(session);
      if (code === 0 && stdout) add(stdout);
    },
  };
}

export default {
  id: "claimset",

  async server({ directory }) {
    const { guard, brief } = plugin(directory);
    return {
      "tool.execute.before": (input, output) => guard(input.tool, output.args),
      "experimental.chat.system.transform": (input, output) =>
        brief(input.sessionID, (text) => output.system.push(text)),
    };
  },

  async setup(ctx) {
    const { guard, brief } = plugin(ctx.location.directory);
    await ctx.tool.hook("execute.before", (event) => guard(event.tool, event.input));
    await ctx.session.hook("context", (event) =>
      brief(event.sessionID, (text) => event.system.push({ type: "text", text })),
    );
  },
};
