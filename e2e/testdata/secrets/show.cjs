// Prints the project's .env in one of the ways that programs do, and exits with a given code.
const fs = require("node:fs");
const [way, code] = process.argv.slice(2);

/** @type {[string, string][]} */
const pairs = fs.readFileSync(".env", "utf8").trim().split("\n").map((line) => {
  const sign = line.indexOf("=");
  return [line.slice(0, sign), line.slice(sign + 1).replace(/^'|'$/g, "")];
});

/** @param {(name: string, value: string) => string} format */
const each = (format) => console.log(pairs.map(([name, value]) => format(name, value)).join("\n"));

/** @param {string} text */
const base64 = (text) => Buffer.from(text).toString("base64");

/** @type {Record<string, () => void>} */
const ways = {
  env: () => each((name, value) => `${name}=${value}`),
  object: () => console.log(Object.fromEntries(pairs)),
  json: () => console.log(JSON.stringify(pairs.map(([, value]) => value))),
  compose: () => each((name, value) => `      ${name}: ${value.replaceAll("$", "$$$$")}`),
  table: () => console.table(pairs),
  bare: () => each((_, value) => value),
  trace: () => pairs.forEach(([, value]) => console.error(new Error(`refused "${value}"`).stack.split("\n", 2).join("\n"))),
  url: () => each((_, value) => `GET /login?as=${encodeURIComponent(value)} 401`),
  header: () => each((_, value) => `> X-Login: ${base64("shop:" + value)}`),
  base64: () => console.log(base64(pairs.map(([, value]) => value).join("\n")).replace(/.{76}/g, "$&\n")),
};
ways[way]();
process.exitCode = Number(code);
