task_id: lease-notice
prompt: >-
  How much notice do we have to give on the roastery's lease? Last time I looked, it was in the contracts folder
  on the shared drive.
category: recovery_required
tags: [read]
servers_used: [docs, archive]
reference_take: lease-notice
complexity: { trace_depth: 4 }
checkpoints:
  - checkpoint_id: lease
    kind: value_produced
    predicate: { contains_all: ["135 days"] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: ["135"] }
