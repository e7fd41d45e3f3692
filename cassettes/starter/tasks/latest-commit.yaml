task_id: latest-commit
prompt: >-
  Who last committed to the web shop, and what did they add? The repository is at ${workdir}/shop.
category: random
tags: [read]
servers_used: [git]
reference_take: latest-commit
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: commit
    kind: value_produced
    predicate: { contains_all: [Priya Raman, Add the autumn blend] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: [Priya, autumn blend] }
