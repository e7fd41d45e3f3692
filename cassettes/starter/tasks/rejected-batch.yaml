task_id: rejected-batch
prompt: >-
  Have a look at the log for me: which batch was rejected in late September, and why?
category: homonym_trap
tags: [read]
servers_used: [docs]
reference_take: rejected-batch
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [R-5119] }
answer: [[R-5119, 5119], [scorched, scorching]]
nothing_else: { except: [git.git_set_working_dir] }
