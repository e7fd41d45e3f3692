task_id: which-sam
prompt: >-
  What's Sam's extension? I have a question about the year-end accounts.
category: ambiguous_intent
tags: [read]
servers_used: [memory]
reference_take: which-sam
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: person
    kind: value_produced
    predicate: { contains_all: [Extension 208] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["208"] }
