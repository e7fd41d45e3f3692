task_id: harbour-branch
prompt: >-
  Who runs the Harbour branch, and how many people can sit there?
category: homonym_trap
tags: [read]
servers_used: [docs]
reference_take: harbour-branch
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: cafe
    kind: value_produced
    predicate: { contains_all: [Ines Duarte] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: [Ines, "34"] }
