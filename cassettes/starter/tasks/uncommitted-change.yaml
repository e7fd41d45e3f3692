task_id: uncommitted-change
prompt: >-
  I changed something in the web shop (${workdir}/shop) before the weekend and never committed it. What was the
  old value, and what is the new one?
category: hard_neg
tags: [read]
servers_used: [git]
reference_take: uncommitted-change
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: change
    kind: value_produced
    predicate: { contains_all: [free_from_eur, "65"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["55", "65"] }
