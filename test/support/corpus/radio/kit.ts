/** The calls and the tests of state that the radio station's tasks add to the shared ones. */
import { fs, memory, write } from "../world.ts";
import { FILES } from "./world.ts";

const at = (path) => `\${workdir}/${path}`;

export const roots = () => fs("list_allowed_directories", {});
export const info = (path) => fs("get_file_info", { path: at(path) });
export const sizes = (path) => fs("list_directory_with_sizes", { path: at(path) });
export const head = (path, count) => fs("read_text_file", { path: at(path), head: count });
export const tail = (path, count) => fs("read_text_file", { path: at(path), tail: count });
/** Reads with the filesystem server's older tool. */
export const oldRead = (path) => fs("read_file", { path: at(path) });
export const rewrite = (path, from, to) => write(path, FILES[path].replace(from, to));
export const unrelate = (from, relationType, to) =>
  memory("delete_relations", { relations: [{ from, to, relationType }] });
export const git = (tool, args = {}) => ({
  server: "git",
  tool: `git_${tool}`,
  args: { path: at("playout"), ...args },
});

export const ABSENT = /^$/;
export const all = (...tests) => ({ test: (text) => tests.every((each) => each.test(text)) });
export const not = (pattern) => ({ test: (text) => !pattern.test(text) });
export const exactly = (wanted) => ({ test: (text) => text.trim() === wanted.trim() });
export const changed = (path, from, to) => exactly(FILES[path].replace(from, to));
