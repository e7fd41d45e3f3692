task_id: open-actions
prompt: >-
  Which action items from September's Monday meetings are still open, and whose are they? The notes are on the
  shared drive.
category: long_similar_chain
tags: [read]
servers_used: [docs]
reference_take: open-actions
complexity: { trace_depth: 6 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [renew the music licence, choose a gift card printer, book the roaster inspection] }
answer: [Tomas, music, Mara, gift card, Priya, inspection]
nothing_else: { except: [git.git_set_working_dir] }
