task_id: on-track
prompt: >-
  Did we get where we wanted to be in the third quarter of 2026? If anyone fell short, tell me by how many
  euros.
category: ambiguous_intent
tags: [read]
servers_used: [docs]
reference_take: on-track
complexity: { trace_depth: 3 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [2730, 2895, 9400] }
answer: [west, 1365]
nothing_else: { except: [git.git_set_working_dir] }
