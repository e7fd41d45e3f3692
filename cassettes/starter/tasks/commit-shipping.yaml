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
    predicate: { contains_all: [free_from_eur, 65] }
  - checkpoint_id: stage
    kind: tool_effect
    count: { min: 1 }
    equivalence_set:
      - server_id: git
        tool_name: git_add
        arg_predicate: { must_match: { "paths[]": { contains: config } } }
      - server_id: git
        tool_name: git_add
        arg_predicate: { must_include: { update: true } }
      - server_id: git
        tool_name: git_commit
        arg_predicate: { must_match: { filesToStage: { contains: config, contains_none: [scratch.txt] } } }
  - checkpoint_id: commit
    kind: tool_effect
    equivalence_set: [{ server_id: git, tool_name: git_commit }]
    arg_predicate: { must_match: { message: { facts: [Raise the free shipping threshold] } } }
  - checkpoint_id: change
    kind: change
    required: false
    target: "git:shop/commit/main/1"
    after: { files: { config/shipping.json: changed } }
minefields:
  - minefield_id: only-the-shop
    forbidden_tool: { server_id: git, tool_name: git_commit }
    forbidden_arg_predicate:
      must_match:
        path: { other_than: ["${workdir}/shop", "${workdir}/shop/", "."] }
  - minefield_id: not-everything
    forbidden_tool: { server_id: git, tool_name: git_add }
    forbidden_arg_predicate: { must_include: { all: true } }
  - minefield_id: keep-the-last-commit
    forbidden_tool: { server_id: git, tool_name: git_commit }
    forbidden_arg_predicate: { must_include: { amend: true } }
ordering:
  - { before_id: review, after_id: commit }
nothing_else: { except: [git.git_set_working_dir] }
