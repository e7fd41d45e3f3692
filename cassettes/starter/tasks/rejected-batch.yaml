task_id: rejected-batch
prompt: >-
  Have a look at the log for me: which batch was rejected in late September, and why?
category: homonym_trap
tags: [read]
servers_used: [docs]
reference_take: rejected-batch
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: batch
    kind: value_produced
    predicate: { contains_all: [R-5119] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["5119", scorched] }
