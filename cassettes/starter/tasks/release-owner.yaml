task_id: release-owner
prompt: >-
  I have a question about the newest tagged release of the web shop (${workdir}/shop). Who wrote the commit that
  the tag points to, and what is their extension?
category: complementary
tags: [read]
servers_used: [git, memory]
reference_take: release-owner
complexity: { trace_depth: 3 }
checkpoints:
  - checkpoint_id: release
    kind: value_produced
    predicate: { contains_all: [v1.1.3] }
  - checkpoint_id: extension
    kind: value_produced
    predicate: { contains_all: [Extension 226] }
  - checkpoint_id: answer
    kind: value_produced
    scope: final_assistant_message
    predicate: { contains_all: [Mara, "226"] }
