/** The calls and the tests of state that the farm's tasks add to the shared ones. */
import { fs, memory, write } from "../world.ts";
import { FILES } from "./world.ts";

const at = (path) => `\${workdir}/${path}`;

export const allowed = () => fs("list_allowed_directories", {});
export const stat = (path) => fs("get_file_info", { path: at(path) });
export const readFile = (path) => fs("read_file", { path: at(path) });
export const readPart = (path, part) => fs("read_text_file", { path: at(path), ...part });
export const edits = (path, ...pairs) =>
  fs("edit_file", { path: at(path), edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) });
export const saveWith = (path, from, to) => write(path, FILES[path].replace(from, to));
export const unlink = (from, relationType, to) =>
  memory("delete_relations", { relations: [{ from, to, relationType }] });
export const git = (tool, args = {}) => ({
  server: "git",
  tool: `git_${tool}`,
  args: { path: at("irrigation"), ...args },
});
/** After `enterRepository`, a git call needs no path. */
export const gitHere = (tool, args = {}) => ({ server: "git", tool: `git_${tool}`, args });
export const enterRepository = () => git("set_working_dir");

export const GONE = /^$/;
export const every = (...tests) => ({ test: (text) => tests.every((each) => each.test(text)) });
export const without = (pattern) => ({ test: (text) => !pattern.test(text) });
export const is = (wanted) => ({ test: (text) => text.trim() === wanted.trim() });
export const isWith = (path, from, to) => is(FILES[path].replace(from, to));
export const moved = (from, to) => ({ [from]: GONE, [to]: is(FILES[from]) });
