// Simulates @modelcontextprotocol/server-memory 2026.8.31. The state is { entities, relations }. Both are lists, since
// the server keeps their order and lets one call create two of a name.

const TEXT = "string";
const ENTITY = { name: TEXT, entityType: TEXT, observations: [TEXT] };
const RELATION = { from: TEXT, to: TEXT, relationType: TEXT };

class Refusal extends Error {}

/** Each tool's arguments, and what it does. */
const TOOLS = {
  create_entities: [
    { entities: [ENTITY] },
    (state, { entities }) => {
      const added = entities.filter(({ name }) => !named(state, name));
      state.entities.push(...added);
      return listed("entities", added);
    },
  ],
  create_relations: [
    { relations: [RELATION] },
    (state, { relations }) => {
      const added = relations.filter((relation) => !holds(state.relations, relation));
      state.relations.push(...added);
      return listed("relations", added);
    },
  ],
  add_observations: [
    { observations: [{ entityName: TEXT, contents: [TEXT] }] },
    (state, { observations }) => {
      const results = [];
      for (const { entityName, contents } of observations) {
        const known = named(state, entityName)?.observations;
        if (!known) throw new Refusal(`Entity with name ${entityName} not found`);
        const addedObservations = except(contents, known);
        known.push(...addedObservations);
        results.push({ entityName, addedObservations });
      }
      return listed("results", results);
    },
  ],
  delete_entities: [
    { entityNames: [TEXT] },
    (state, { entityNames }) => {
      const doomed = around(state, ({ name }) => entityNames.includes(name), entityNames);
      state.entities = except(state.entities, doomed.entities);
      state.relations = except(state.relations, doomed.relations);
      return deleted("Entities");
    },
  ],
  delete_observations: [
    { deletions: [{ entityName: TEXT, observations: [TEXT] }] },
    (state, { deletions }) => {
      for (const { entityName, observations } of deletions) {
        const entity = named(state, entityName);
        if (entity) entity.observations = except(entity.observations, observations);
      }
      return deleted("Observations");
    },
  ],
  delete_relations: [
    { relations: [RELATION] },
    (state, { relations }) => {
      state.relations = state.relations.filter((relation) => !holds(relations, relation));
      return deleted("Relations");
    },
  ],
  read_graph: [{}, ({ entities, relations }) => shown({ entities, relations })],
  search_nodes: [
    { query: TEXT },
    (state, { query }) => {
      const mentions = (text) => text.toLowerCase().includes(query.toLowerCase());
      return shown(around(state, (entity) => Object.values(entity).flat().some(mentions)));
    },
  ],
  open_nodes: [{ names: [TEXT] }, (state, { names }) => shown(around(state, ({ name }) => names.includes(name)))],
};

export function simulate(state, tool, args) {
  try {
    // The server looks tools up in a plain object too, and so takes an inherited name for a disabled tool.
    const absence = tool in TOOLS ? "disabled" : "not found";
    if (!Object.hasOwn(TOOLS, tool)) throw new Refusal(`MCP error -32602: Tool ${tool} ${absence}`);
    const [shape, run] = TOOLS[tool];
    const faults = [];
    const checked = conform(args, shape, "", faults);
    if (faults.length === 0) return { state, result: run(state, checked) };
    const heading = `MCP error -32602: Input validation error: Invalid arguments for tool ${tool}`;
    throw new Refusal(`${heading}: ${faults.join("\n")}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { state, result: { content: [{ type: "text", text: error.message }], isError: true } };
  }
}

/** The value without the fields that its shape lacks. What is wrong with it goes into `faults`. */
function conform(value, shape, path, faults) {
  const typeOf = (item) => (item === null ? "null" : Array.isArray(item) ? "array" : typeof item);
  if (typeOf(value) !== typeOf(shape)) {
    faults.push(`Invalid input: expected ${typeOf(shape)}, received ${typeOf(value)} at ${path}`);
    return value;
  }
  if (shape === TEXT) return value;
  if (Array.isArray(shape)) return value.map((item, index) => conform(item, shape[0], `${path}[${index}]`, faults));
  const field = (name) => conform(value[name], shape[name], path ? `${path}.${name}` : name, faults);
  return Object.fromEntries(Object.keys(shape).map((name) => [name, field(name)]));
}

function named(state, name) {
  return state.entities.find((entity) => entity.name === name);
}

function holds(relations, wanted) {
  return relations.some((relation) => Object.keys(RELATION).every((field) => relation[field] === wanted[field]));
}

function except(items, unwanted) {
  return items.filter((item) => !unwanted.includes(item));
}

/** The chosen entities, and each relation with an end among `ends`, which are their names unless given. */
function around(state, isChosen, ends) {
  const entities = state.entities.filter(isChosen);
  const names = ends ?? entities.map(({ name }) => name);
  return { entities, relations: state.relations.filter(({ from, to }) => names.includes(from) || names.includes(to)) };
}

function shown(value, structuredContent = value) {
  return { content: [{ type: "text", text: JSON.stringify(value, null, 2) }], structuredContent };
}

function listed(field, items) {
  return shown(items, { [field]: items });
}

function deleted(what) {
  const message = `${what} deleted successfully`;
  return { content: [{ type: "text", text: message }], structuredContent: { success: true, message } };
}
