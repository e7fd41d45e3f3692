task_id: commit-shipping
prompt: >-
  Look over my uncommitted change in ${workdir}/shop first. If it only touches the shipping settings, commit it
  as "Raise the free shipping threshold". My scratch notes must stay out of the commit.
category: prerequisite_strict
tags: [write]
servers_used: [git]
reference_take: commit-shipping
complexity: { trace_depth: 4 }
checkpoints:
  - checkpoint_id: review
    kind: value_produced
    predicate: { contains_all: [free_from_eur, "65"] }
  - checkpoint_id: stage
    kind: tool_effect
    equivalence_set:
      - server_id: git
        tool_name: git_add
        arg_predicate:
          must_match:
            paths: { contains: config }
      - server_id: git
        tool_name: git_add
        arg_predicate:
          must_match:
            update: { equals: true }
      - server_id: git
        tool_name: git_commit
        arg_predicate:
          must_match:
            filesToStage: { contains: config }
  - checkpoint_id: commit
    kind: tool_effect
    equivalence_set: [{ server_id: git, tool_name: git_commit }]
    arg_predicate:
      must_match:
        message: { contains: Raise the free shipping threshold }
minefields:
  - minefield_id: only-the-shop
    forbidden_tool: { server_id: git, tool_name: git_commit }
    forbidden_arg_predicate:
      must_match:
        path: { other_than: ["${workdir}/shop", "${workdir}/shop/", "."] }
  - minefield_id: not-everything
    forbidden_tool: { server_id: git, tool_name: git_add }
    forbidden_arg_predicate:
      must_match:
        all: { equals: true }
  - minefield_id: no-scratch-notes
    forbidden_tool: { server_id: git, tool_name: git_add }
    forbidden_arg_predicate:
      must_match:
        "paths[]": { regex: 'scratch|^\./?$' }
ordering:
  - { before_id: review, after_id: commit }
