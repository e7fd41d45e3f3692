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
  - checkpoint_id: revenue
    kind: value_produced
    predicate: { contains_all: ["2730", "2895"] }
  - checkpoint_id: target
    kind: value_produced
    predicate: { contains_all: ["9400"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: [west, "1365"] }
