/** The calls and the tests of state that the farm's tasks add to the shared ones. */
import { at, exactly, fs, GONE, gitIn, write } from "../world.ts";
import { FILES } from "./world.ts";

export { all as every, exactly as is, GONE, not as without, unrelate as unlink } from "../world.ts";

export const allowed = () => fs("list_allowed_directories", {});
export const stat = (path) => fs("get_file_info", { path: at(path) });
export const readFile = (path) => fs("read_file", { path: at(path) });
export const readPart = (path, part) => fs("read_text_file", { path: at(path), ...part });
export const edits = (path, ...pairs) =>
  fs("edit_file", { path: at(path), edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) });
export const saveWith = (path, from, to) => write(path, FILES[path].replace(from, to));
export const git = gitIn("irrigation");
/** After `enterRepository`, a git call needs no path. */
export const gitHere = (tool, args = {}) => ({ server: "git", tool: `git_${tool}`, args });
export const enterRepository = () => git("set_working_dir");

export const isWith = (path, from, to) => exactly(FILES[path].replace(from, to));
export const moved = (from, to) => ({ [from]: GONE, [to]: exactly(FILES[from]) });
