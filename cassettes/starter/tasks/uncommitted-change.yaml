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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [free_from_eur, 65] }
answer: [55, 65]
nothing_else: { except: [git.git_set_working_dir] }
