task_id: wholesale-minimum
prompt: >-
  A restaurant has asked about buying wholesale. What is the smallest order that we take?
category: cross_server_alt
tags: [read]
servers_used: [docs, memory]
reference_take: wholesale-minimum
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [minimum order is 18 kg] }
answer: [18]
nothing_else: { except: [git.git_set_working_dir] }
