/** The fourth corpus, written without sight of the distiller or the checker. */
import { FILE_WORK } from "./file-work.ts";
import { GIT_WORK } from "./git-work.ts";
import { GRAPH_WORK } from "./graph-work.ts";
import { QUESTIONS } from "./questions.ts";
import { FARM } from "./world.ts";

export const FARM_CORPUS = { world: FARM, entries: [...QUESTIONS, ...FILE_WORK, ...GRAPH_WORK, ...GIT_WORK] };
