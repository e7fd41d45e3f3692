task_id: bean-price
prompt: >-
  It's October 2026. What do we pay for a kilo of Huila now? The price lists are on the shared drive.
category: decoy
tags: [read]
servers_used: [docs]
reference_take: bean-price
complexity: { trace_depth: 3 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: ["7.85"] }
answer: [7.85]
nothing_else: { except: [git.git_set_working_dir] }
