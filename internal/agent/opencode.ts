// Written by `snaphook install --agent opencode`, which replaces any edits.
// It passes OpenCode's events to snaphook-handler, and applies the answers.
import { spawn } from "node:child_process"
import { homedir } from "node:os"
import { join } from "node:path"
import type { Hooks, PluginInput } from "@opencode-ai/plugin"

type Setup = { handler?: string; label?: string; required?: boolean; missing?: string }
type Fields = Record<string, unknown>
type Answer = { decision?: "deny"; reason?: string; context?: string; notice?: string; output?: string[] }
type Settings = { agent: string; model: { providerID: string; modelID: string } }
type Result = { output?: string; metadata?: Fields; content?: { text?: string; resource?: { text?: string } }[] }

const setup: Setup = {}

// run resolves to undefined if there is no such program.
function run(program: string, event: Fields): Promise<Answer | undefined> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, [setup.label!], { windowsHide: true })
    let stdout = ""
    let stderr = ""
    child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text))
    child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text))
    child.stdin.on("error", () => {}) // the exit code tells why it stopped reading
    child.on("error", (error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? resolve(undefined) : reject(error)))
    child.on("close", (code: number | null) => {
      try {
        if (code !== 0) throw new Error(stderr.trim() || `snaphook-handler ended with status ${code}`)
        resolve(JSON.parse(stdout || "{}"))
      } catch (error) {
        reject(error)
      }
    })
    child.stdin.end(JSON.stringify(event))
  })
}

// answer never fails. Without a handler that works, only tool calls are stopped.
async function answer(event: Fields): Promise<Answer> {
  const guards = event.hook_event_name === "PreToolUse"
  const programs = [setup.handler!]
  // An agent started from a desktop often lacks ~/.local/bin on its PATH.
  if (setup.handler === "snaphook-handler") programs.push(join(homedir(), ".local", "bin", setup.handler))
  try {
    for (const program of programs) {
      const answer = await run(program, event)
      if (answer) return answer
    }
  } catch (error) {
    return guards ? { decision: "deny", reason: String(error) } : {}
  }
  if (guards && setup.required) return { decision: "deny", reason: setup.missing }
  return event.hook_event_name === "SessionStart" ? { notice: setup.missing } : {}
}

// texts returns the parts of a tool's result that the model reads. An MCP tool's is a list.
function texts(result: Result): { text?: string }[] {
  return (result.content ?? []).map((block) => block.resource ?? block).filter((block) => block.text !== undefined)
}

export const Snaphook = async ({ client, directory }: PluginInput): Promise<Hooks> => {
  const started = new Set<string>()
  const parents = new Map<string, string>() // of subagents' sessions
  const settings = new Map<string, Settings>() // of each session's last prompt
  const aborted = new Set<string>()
  const contexts = new Map<string, string>() // what each session's start gave the model
  const stops = new Set<Promise<void>>()
  let servers: string[] = []
  let ending = false

  async function send(name: string, session: string, fields: Fields = {}): Promise<Answer> {
    const reply = await answer({
      opencode: true,
      hook_event_name: name,
      session_id: parents.get(session) ?? session,
      agent_id: parents.has(session) ? session : undefined,
      permission_mode: settings.get(session)?.agent === "plan" ? "plan" : undefined,
      cwd: directory,
      ...fields,
    })
    if (reply.notice) tell(reply.notice)
    return reply
  }

  function tell(message: string): void {
    if (process.argv.includes("run")) return console.error(message)
    client.tui.showToast({ body: { message, variant: "warning", duration: 20_000 } }).catch(() => {})
  }

  function call(input: { tool: string; callID: string }, args: unknown): Fields {
    const mcp_server = servers.find((server) => input.tool.startsWith(server + "_"))
    return { tool_name: input.tool, tool_input: args, tool_use_id: input.callID, mcp_server }
  }

  // stop sends the model back to work if a check fails.
  async function stop(session: string): Promise<void> {
    if (parents.has(session) || aborted.delete(session)) return
    const reply = await send("Stop", session)
    if (!reply.decision) return
    if (ending) return tell(reply.reason!)
    const parts = [{ type: "text" as const, text: reply.reason!, metadata: { snaphook: true } }]
    void client.session.promptAsync({ path: { id: session }, body: { ...settings.get(session), parts } })
  }

  return {
    async config(config) {
      servers = Object.keys(config.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"))
      servers.sort((a, b) => b.length - a.length)
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      aborted.delete(sessionID)
      settings.set(sessionID, { agent: message.agent, model: message.model })
      const written = parts.filter((part) => part.type === "text")
      if (parents.has(sessionID) || written.some((part) => part.metadata?.snaphook)) return
      if (!started.has(sessionID)) {
        started.add(sessionID)
        const { context } = await send("SessionStart", sessionID, { source: "startup" })
        if (context) contexts.set(sessionID, context)
      }
      const prompt = written.map((part) => part.text).join("\n")
      const automatic = written.every((part) => part.synthetic)
      const reply = await send("UserPromptSubmit", sessionID, { prompt, automatic })
      if (reply.decision) {
        tell(reply.reason!)
        throw new Error(reply.reason)
      }
      if (reply.context && written.length > 0) {
        parts.push({ ...written[0], id: written[0].id + "0", text: reply.context, synthetic: true })
      }
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const context = contexts.get(sessionID ?? "")
      if (context) system.push(context)
    },

    async "shell.env"({ sessionID }, { env }) {
      // So that `snaphook allow` can tell the agent's shell from the user's.
      if (sessionID) env.OPENCODE_SESSION_ID = parents.get(sessionID) ?? sessionID
    },

    async "tool.execute.before"(input, { args }) {
      const reply = await send("PreToolUse", input.sessionID, call(input, args))
      if (reply.decision) throw new Error(reply.reason)
    },

    async "tool.execute.after"(input, result: Result) {
      const own = { text: result.output }
      const blocks = result.output === undefined ? texts(result) : [own]
      const reply = await send("PostToolUse", input.sessionID, {
        ...call(input, input.args),
        tool_response: blocks.map((block) => block.text),
        exit_code: result.metadata?.exit,
      })
      reply.output?.forEach((text, i) => (blocks[i].text = text))
      const note = [reply.reason, reply.context].filter(Boolean).join("\n\n")
      if (note && blocks.length > 0) blocks[blocks.length - 1].text += "\n\n" + note
      if (result.output !== undefined) result.output = own.text
    },

    async event({ event }) {
      if (event.type === "session.created" && event.properties.info.parentID) {
        const { id, parentID } = event.properties.info
        parents.set(id, parents.get(parentID) ?? parentID)
      } else if (event.type === "session.error" && event.properties.sessionID) {
        aborted.add(event.properties.sessionID)
      } else if ((event.type as string) === "permission.asked") {
        const { sessionID } = event.properties as { sessionID: string }
        const message = "OpenCode needs your permission"
        await send("Notification", sessionID, { notification_type: "permission_prompt", message })
      } else if (event.type === "session.idle") {
        const done: Promise<void> = stop(event.properties.sessionID).finally(() => stops.delete(done))
        stops.add(done)
        await done
      }
    },

    // `opencode run` ends as soon as the session is idle. It waits for the checks, but takes no new prompt.
    async dispose() {
      ending = true
      await Promise.allSettled(stops)
    },
  }
}
