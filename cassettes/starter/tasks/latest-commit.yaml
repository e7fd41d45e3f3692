task_id: latest-commit
prompt: >-
  Who last committed to the web shop, and what did they add? The repository is at ${workdir}/shop.
category: random
tags: [read]
servers_used: [git]
reference_take: latest-commit
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [Priya Raman, Add the autumn blend] }
answer: [[Priya Raman, Priya], [autumn blend, products.csv]]
nothing_else: { except: [git.git_set_working_dir] }
