// Prints, as JSON, what the Khronos validator says of each GLB, or the reference MikkTSpace tangents of a mesh.
const fs = require("fs");
const path = require("path");

async function validate(file) {
  const report = await require("gltf-validator").validateBytes(new Uint8Array(fs.readFileSync(file)), {
    externalResourceFunction: async (uri) => new Uint8Array(fs.readFileSync(path.join(path.dirname(file), uri))),
  });
  return report.issues.messages.filter((issue) => issue.severity < 2).map((issue) => `${file}: ${issue.code} ${issue.pointer}`);
}

async function main(mode, ...files) {
  if (mode === "validate") return (await Promise.all(files.map(validate))).flat();
  const columns = JSON.parse(fs.readFileSync(0)).map((column) => new Float32Array(column));
  return Array.from(require("mikktspace").generateTangents(...columns));
}

main(...process.argv.slice(2)).then((result) => console.log(JSON.stringify(result)));
