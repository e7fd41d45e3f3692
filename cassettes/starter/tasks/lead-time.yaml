task_id: lead-time
prompt: >-
  If I order Huila beans today, how many days until they arrive? The team's memory has our notes on suppliers.
category: cross_domain
tags: [read]
servers_used: [memory]
reference_take: lead-time
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: supplier
    kind: value_produced
    predicate: { contains_all: [Lead time is 26 days] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["26"] }
