task_id: returns-window
prompt: >-
  A customer wants to bring back a grinder that she bought six weeks ago. How many days does our policy give
  her?
category: cross_server_alt
tags: [read]
servers_used: [docs, archive]
reference_take: returns-window
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [returned for 90 days] }
answer: [90]
nothing_else: { except: [git.git_set_working_dir] }
