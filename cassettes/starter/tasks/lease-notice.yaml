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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [135 days] }
answer: [135]
nothing_else: { except: [git.git_set_working_dir] }
