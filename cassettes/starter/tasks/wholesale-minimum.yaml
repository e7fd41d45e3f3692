task_id: wholesale-minimum
prompt: >-
  A restaurant has asked about buying wholesale. What is the smallest order that we take?
category: cross_server_alt
tags: [read]
servers_used: [docs, memory]
reference_take: wholesale-minimum
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: terms
    kind: value_produced
    predicate: { contains_all: [minimum order is 18 kg] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["18"] }
