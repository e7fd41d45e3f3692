task_id: which-sam
prompt: >-
  What's Sam's extension? I have a question about the year-end accounts.
category: ambiguous_intent
tags: [read]
servers_used: [memory]
reference_take: which-sam
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [Extension 208] }
answer: [208]
nothing_else: { except: [git.git_set_working_dir] }
