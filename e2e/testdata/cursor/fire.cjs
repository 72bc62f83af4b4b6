// Fires events through the hook executor in Cursor's SDK, which finds the hook
// files, starts the commands and reads their answers. The SDK exports neither
// it nor a way to run offline, so its bundle is given one more export in memory.
//
// usage: node fire.cjs SDK_FOLDER TRANSPORT < [{"step": …, "request": …}, …]
// @ts-check
const { spawnSync } = require("node:child_process")
const fs = require("node:fs")
const Module = require("node:module")

const [sdk, transport] = process.argv.slice(2)
const windows = transport === "temp-file" || transport === "here-string"

const compile = Module.prototype._compile
/** @type {(source: string, file: string) => unknown} */
Module.prototype._compile = function (source, file) {
  if (file.endsWith("sqlite3.js")) source = "exports.Database = class {}" // it needs building, and hooks do not use it
  const runtime = source.match(/createHooksRuntime:\w+=>(\w+)\(/)
  if (runtime) source = source.replace("{createLocalExecutor:", `{hooks:()=>${runtime[1]},createLocalExecutor:`)
  source = source.replace("var __webpack_exports__={};", "return void (module.exports = __webpack_require__);")
  return compile.call(this, source, file)
}

/** Stands in for the terminal that Cursor has on Windows. */
const powershell = {
  /** @param {unknown} _ @param {string} line @param {{workingDirectory: string, env: object}} options */
  async *execute(_, line, options) {
    const env = { ...process.env, ...options.env }
    const argv = ["-NoProfile", "-NonInteractive", "-Command", line]
    const run = spawnSync("pwsh", argv, { cwd: options.workingDirectory, env, stdio: ["ignore", "pipe", "pipe"] })
    yield { type: "stdout", data: run.stdout }
    yield { type: "stderr", data: run.stderr }
    yield { type: "exit", code: run.status }
  },
}

/** @returns {Promise<void>} */
async function main() {
  const bundle = require(sdk + "/dist/cjs/index.js")
  await Promise.all([745, 429].map((chunk) => bundle.e(chunk)))
  const runtime = await bundle("./src/agent/local-executor.ts").hooks(
    { projectRoot: process.cwd() },
    {
      useCommandHookStdinTransport: transport === "pipe" || transport === "temp-file",
      createTerminalExecutor: windows ? () => powershell : undefined,
    },
  )
  if (runtime.hooksConfig.errors.length > 0) throw new Error(JSON.stringify(runtime.hooksConfig.errors))
  if (windows) Object.defineProperty(process, "platform", { value: "win32" })
  const { hookExecutor } = runtime.createSessionRuntime()
  const answers = []
  for (const { step, request } of JSON.parse(fs.readFileSync(0, "utf8"))) {
    answers.push((await hookExecutor.executeHookForStep(step, { conversation_id: "c1", ...request })) ?? {})
  }
  console.log(JSON.stringify(answers))
}

main().catch((error) => {
  console.error(error.stack) // Node would also print the bundle, which is one line
  process.exitCode = 1
})
