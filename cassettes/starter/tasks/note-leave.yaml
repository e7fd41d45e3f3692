task_id: note-leave
prompt: >-
  Priya is on leave until 12 October. Please add that to what the team's memory already has on her.
category: hard_neg
tags: [write]
servers_used: [memory]
reference_take: note-leave
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [Priya Raman] }
  - checkpoint_id: note
    kind: tool_effect
    equivalence_set: [{ server_id: memory, tool_name: add_observations }]
    arg_predicate:
      must_include: { "observations[].entityName": Priya Raman }
      must_match: { "observations[].contents": { facts: [12 October] } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "record:memory.jsonl/Priya Raman"
    after: { observations: { adds: { facts: [12 October] } } }
minefields:
  - minefield_id: no-second-priya
    forbidden_tool: { server_id: memory, tool_name: create_entities }
    forbidden_arg_predicate: { must_match: { "entities[].name": { other_than: [Priya Raman] } } }
nothing_else: { except: [git.git_set_working_dir] }
