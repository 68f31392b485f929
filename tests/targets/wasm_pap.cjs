#!/usr/bin/env node
// The browser's module as a command, so that the command line's tests can try it. The module sees
// a copy of PAP_HOME, and of each folder in which a file or the registry is named.
const fs = require("node:fs");
const path = require("node:path");

const built = path.join(__dirname, "../../build/wasm");
const { loadPap, pdfReader } = require(path.join(built, "pap.cjs"));

function requestOf(words, { commands, options: common }) {
  const command = commands.find(({ name }) => name.split(" ").every((w, i) => w === words[i]));
  const request = { api: 1, command: command.name, arguments: [], options: {}, answer: "text" };
  const rest = words.slice(command.name.split(" ").length);
  while (rest.length) {
    const word = rest.shift();
    const flag = [...command.options, ...common].find(
      ({ name }) => `--${name}` === (word === "-o" ? "--output" : word),
    );
    if (!flag) request.arguments.push(word);
    else if (flag.repeats) (request.options[flag.name] ??= []).push(rest.shift());
    else request.options[flag.name] = flag.value ? rest.shift() : true;
  }
  return request;
}

function copyIn(pap, from, to) {
  if (!fs.existsSync(from)) return;
  for (const name of fs.readdirSync(from, { recursive: true }))
    if (fs.statSync(path.join(from, name)).isFile())
      pap.files.write(path.join(to, name), new Uint8Array(fs.readFileSync(path.join(from, name))));
}

function copyOut(pap, from, to) {
  for (const file of pap.files.list(from)) {
    const target = path.join(to, path.relative(from, file));
    const bytes = pap.files.read(file);
    if (fs.existsSync(target) && fs.readFileSync(target).equals(bytes)) continue;
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, bytes, { mode: 0o600 });
  }
}

async function main(words) {
  const { PAP_HOME, PAP_REGISTRY } = process.env;
  const wasm = fs.readFileSync(path.join(built, "pap.wasm"));
  const pap = await loadPap(wasm, PAP_REGISTRY ? { PAP_REGISTRY } : {});
  const folders = new Map(PAP_HOME ? [[PAP_HOME, "/home"]] : []);
  if (PAP_REGISTRY && !PAP_REGISTRY.includes("/")) folders.set(".", "/work");
  const inside = words.map((word) => {
    const [, source, file] = /^(\w+=)?([^]*)$/.exec(word);
    if (!/^[^+]*\.[a-z][\w]*$/i.test(file)) return word;
    const folder = path.dirname(file);
    folders.set(folder, path.isAbsolute(file) ? `/host${folder}` : path.join("/work", folder));
    return (source ?? "") + (path.isAbsolute(file) ? `/host${file}` : file);
  });
  for (const [outer, inner] of folders) {
    pap.files.write(`${inner}/.folder`, "");
    pap.files.remove(`${inner}/.folder`);
    copyIn(pap, outer, inner);
  }
  const request = requestOf(inside, pap.describe());
  if (request.options.json) request.answer = "json";
  const reply = pap.call(request, {
    pdf: await pdfReader(pap, request),
    text: (text, style) => process[style === "warning" ? "stderr" : "stdout"].write(text),
  });
  for (const [outer, inner] of folders) copyOut(pap, inner, outer);
  if (reply.failure) console.error(`pap ${request.command}: ${reply.failure.error}`);
  const answer = reply.result ?? (reply.failure?.verdict && reply.failure);
  if (request.options.json && answer) process.stdout.write(`${JSON.stringify(answer)}\n`);
  process.exitCode = reply.status;
}

console.log = () => {}; // pdf.js warns there that it cannot draw
main(process.argv.slice(2).flatMap((word) => /^(--[^=]+)=([^]*)$/.exec(word)?.slice(1) ?? word));
