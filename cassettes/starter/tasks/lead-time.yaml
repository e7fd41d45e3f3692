task_id: lead-time
prompt: >-
  If I order Huila beans today, how many days until they arrive? The team's memory has our notes on suppliers.
category: cross_domain
tags: [read]
servers_used: [memory]
reference_take: lead-time
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [Lead time is 26 days] }
answer: [26]
nothing_else: { except: [git.git_set_working_dir] }
