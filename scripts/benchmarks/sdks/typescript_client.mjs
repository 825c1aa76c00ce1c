// The whole job on Anthropic's TypeScript SDK, with no compiler in the way.
// Arguments: a file of questions, how many at once, a folder.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";

const [file, jobs, folder] = process.argv.slice(2);
const client = new Anthropic();

// For small files the blocking calls cost Node less than its thread pool does.
function publish(path, content) {
  writeFileSync(path + ".draft", content);
  renameSync(path + ".draft", path);
}

async function download(id, stem) {
  const [metadata, content] = await Promise.all([
    client.files.retrieveMetadata(id),
    client.files.download(id).then((response) => response.arrayBuffer()),
  ]);
  publish(stem + metadata.filename, new Uint8Array(content));
  return `\n![](${stem + metadata.filename})`;
}

async function solve(question, stem) {
  const events = await client.messages.create({
    model: "claude-sonnet-5-6",
    max_tokens: 32000,
    stream: true,
    messages: [{ role: "user", content: question }],
    tools: [{ type: "code_execution_20260521", name: "code_execution" }],
  });
  let text = "";
  let input = "";
  const downloads = [];
  for await (const event of events) {
    if (event.type === "content_block_delta") {
      text += event.delta.text ?? "";
      input += event.delta.partial_json ?? "";
    } else if (event.content_block?.type === "bash_code_execution_tool_result") {
      downloads.push(...event.content_block.content.content.map((o) => download(o.file_id, stem)));
    }
  }
  const figures = (await Promise.all(downloads)).join("");
  publish(stem + "report.md", `# ${question}\n${text}${figures}\n\`\`\`\n${input}\n\`\`\`\n`);
}

const questions = readFileSync(file, "utf8").split("\n").entries();
async function lane() {
  for (const [number, question] of questions) await solve(question, `${folder}/${number}_`);
}
await Promise.all(Array.from({ length: Number(jobs) }, lane));
