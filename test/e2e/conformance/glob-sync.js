// The suite imports fs.globSync, which Node 20 lacks, for commands that are not run here.
import { register } from "node:module";

const FS = `export * from "node:fs"; export { default } from "node:fs";
export function globSync() { throw new Error("globSync needs Node 22"); }`;
const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

register(
  moduleOf(`export const resolve = (name, context, next) =>
    name === "fs" && context.parentURL.includes("/conformance/dist/")
      ? { url: ${JSON.stringify(moduleOf(FS))}, shortCircuit: true }
      : next(name, context);`),
);
