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
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [v1.1.3, Extension 226] }
answer: [[Mara Voss, Mara], 226]
nothing_else: { except: [git.git_set_working_dir] }
