import { join } from "node:path";

export interface SuitePaths {
  dir: string;
  config: string;
  tasks: string;
  cassette: string;
  world: string;
  simulators: string;
}

export function suitePaths(dir: string): SuitePaths {
  return {
    dir,
    config: join(dir, "reprise.yaml"),
    tasks: join(dir, "tasks"),
    cassette: join(dir, "suite.cassette"),
    world: join(dir, "world"),
    simulators: join(dir, "simulators"),
  };
}
