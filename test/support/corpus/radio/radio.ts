/** The third corpus, written without sight of the distiller or the checker. */
import { FILE_JOBS } from "./file-jobs.ts";
import { GIT_JOBS } from "./git-jobs.ts";
import { GRAPH_JOBS } from "./graph-jobs.ts";
import { QUESTIONS } from "./questions.ts";
import { RADIO } from "./world.ts";

export const RADIO_CORPUS = { world: RADIO, entries: [...QUESTIONS, ...FILE_JOBS, ...GRAPH_JOBS, ...GIT_JOBS] };
