task_id: harbour-branch
prompt: >-
  Who runs the Harbour branch, and how many people can sit there?
category: homonym_trap
tags: [read]
servers_used: [docs]
reference_take: harbour-branch
complexity: { trace_depth: 2 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [Ines Duarte] }
answer: [[Ines Duarte, Ines], 34]
nothing_else: { except: [git.git_set_working_dir] }
