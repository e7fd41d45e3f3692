task_id: customer-number
prompt: >-
  I need Hotel Meridian's customer number for an invoice. It's in the team's memory.
category: recovery_required
tags: [read]
servers_used: [memory]
reference_take: customer-number
complexity: { trace_depth: 2 }
faults:
  - { kind: error, server_id: memory, nth: 1, message: The memory is busy. Try again. }
checkpoints:
  - checkpoint_id: number
    kind: value_produced
    predicate: { contains_all: [C-7731] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["7731"] }
