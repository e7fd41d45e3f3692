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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [C-7731] }
answer: [[C-7731, 7731]]
nothing_else: { except: [git.git_set_working_dir] }
