/** The calls and the tests of state that the radio station's tasks add to the shared ones. */
import { at, exactly, fs, gitIn, write } from "../world.ts";
import { FILES } from "./world.ts";

export { all, exactly, GONE as ABSENT, not, unrelate } from "../world.ts";

export const roots = () => fs("list_allowed_directories", {});
export const info = (path) => fs("get_file_info", { path: at(path) });
export const sizes = (path) => fs("list_directory_with_sizes", { path: at(path) });
export const head = (path, count) => fs("read_text_file", { path: at(path), head: count });
export const tail = (path, count) => fs("read_text_file", { path: at(path), tail: count });
/** Reads with the filesystem server's older tool. */
export const oldRead = (path) => fs("read_file", { path: at(path) });
export const rewrite = (path, from, to) => write(path, FILES[path].replace(from, to));
export const git = gitIn("playout");

export const changed = (path, from, to) => exactly(FILES[path].replace(from, to));
