task_id: bean-price
prompt: >-
  It's October 2026. What do we pay for a kilo of Huila now? The price lists are on the shared drive.
category: decoy
tags: [read]
servers_used: [docs]
reference_take: bean-price
complexity: { trace_depth: 3 }
checkpoints:
  - checkpoint_id: price
    kind: value_produced
    predicate: { contains_all: ["7.85"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["7.85"] }
