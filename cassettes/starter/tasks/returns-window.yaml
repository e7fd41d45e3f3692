task_id: returns-window
prompt: >-
  A customer wants to bring back a grinder that she bought six weeks ago. How many days does our policy give
  her?
category: cross_server_alt
tags: [read]
servers_used: [docs, archive]
reference_take: returns-window
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: policy
    kind: value_produced
    predicate: { contains_all: [returned for 90 days] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["90"] }
