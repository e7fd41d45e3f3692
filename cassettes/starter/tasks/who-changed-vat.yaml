task_id: who-changed-vat
prompt: >-
  Who last changed the VAT rate in the web shop? It's in src/vat.js, in ${workdir}/shop.
category: sibling
tags: [read]
servers_used: [git]
reference_take: who-changed-vat
complexity: { trace_depth: 1 }
checkpoints:
  - checkpoint_id: evidence
    kind: value_produced
    required: false
    predicate: { contains_all: [Sam Whitlock] }
answer: [Whitlock]
nothing_else: { except: [git.git_set_working_dir] }
