openapi: 3.1.0
info:
  title: faultline
  version: '1'
  description: Later releases only add to these answers. Until a token exists, a client on the same machine needs
    none.
  license: {name: MIT, identifier: MIT}
servers: [{url: .}]
paths:
  /api/v1/runs:
    post:
      summary: Store a log
      security: [{token: [ingest]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/commit'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/pr'}
      - {$ref: '#/components/parameters/base'}
      - {$ref: '#/components/parameters/attempt'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/outcome'}
      - {$ref: '#/components/parameters/started_at'}
      - {$ref: '#/components/parameters/commit_time'}
      - {$ref: '#/components/parameters/url'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/file'}
      - name: Prefer
        in: header
        description: With `return=minimal`, the answer is a MinimalUpload, which takes less time. Otherwise it is an Upload.
        schema: {type: string}
      requestBody:
        required: true
        description: >-
          The log itself, plain, compressed or in an archive. It may also be a multipart form with
          files, or a form or JSON object with `log`; their other members are run fields.
        content: {'*/*': {}}
      responses:
        '201':
          description: It is on disk
          content: {application/json: {schema: {$ref: '#/components/schemas/AnyUpload'}}}
        '200':
          description: It was stored before
          content: {application/json: {schema: {$ref: '#/components/schemas/AnyUpload'}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      summary: List runs, newest first
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/commit'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/pr'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/outcome'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/url'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/ListedRun'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/runs/{id}:
    get:
      summary: A run, with a page of its failures and their verdicts
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      summary: Erase a run and all that only it said
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [id, deleted]
                properties: {id: {type: integer}, deleted: {type: boolean}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/runs/{id}/log:
    get:
      summary: The stored lines
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/to'}
      - {$ref: '#/components/parameters/plain'}
      responses:
        '200': {description: OK, content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/runs/{id}/outline:
    get:
      summary: Where its steps begin, and the lines of its failures
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [failures, steps]
                properties:
                  failures: {type: array, items: {type: integer}}
                  steps:
                    type: array
                    items:
                      type: object
                      required: [name, line]
                      properties: {name: {type: string}, line: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/runs/{id}/matches:
    get:
      summary: The numbers of the lines that hold some text
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {name: q, in: query, required: true, schema: {type: string}}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/runs/{id}/explain:
    get:
      summary: Why its cause was chosen, and how a failure was signed
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/test'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [failure, signature, choices]
                properties:
                  failure: {oneOf: [{$ref: '#/components/schemas/Failure'}, {type: 'null'}]}
                  signature: {oneOf: [{$ref: '#/components/schemas/Signature'}, {type: 'null'}]}
                  choices:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/Failure'}
                      - type: object
                        required: [reason]
                        properties: {reason: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/toolchains:
    get:
      summary: The packages whose latest build failed, by problem
      description: >-
        For runs with the label `toolchain:NAME`, as the EasyBuild hook posts them. A package is one job, `version:`,
        `versionsuffix:`, toolchain and platform.
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - name: toolchain
        in: query
        description: The toolchains whose packages are listed, separated by commas. By default, all.
        schema: {type: string}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items, problems, toolchains]
                properties:
                  next: {type: [string, 'null']}
                  items:
                    description: The failed packages, those of the largest problem first
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/PackageBuild'}
                      - type: object
                        required: [cause, problem, passes_with]
                        properties:
                          cause: {oneOf: [{$ref: '#/components/schemas/Failure'}, {type: 'null'}]}
                          problem: {type: [string, 'null']}
                          passes_with:
                            description: The newest passing package of this software and platform in another toolchain
                            oneOf: [{$ref: '#/components/schemas/PackageBuild'}, {type: 'null'}]
                  problems:
                    description: Those of this page's packages. Each failed package, on any page, is one failure
                    type: array
                    items: {$ref: '#/components/schemas/ProblemCount'}
                  toolchains:
                    description: All of them, whichever are chosen, the most recently built first
                    type: array
                    items:
                      type: object
                      required: [name, packages, failed, last_built]
                      properties:
                        name: {type: string}
                        packages: {type: integer}
                        failed: {type: integer}
                        last_built: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/projects:
    get:
      summary: Projects, and what their latest 2,000 runs can be filtered by
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items:
                    type: array
                    items:
                      type: object
                      required: [name, example, has_toolchains, branches, jobs, platforms, owners]
                      properties:
                        name: {type: string}
                        example: {type: boolean}
                        has_toolchains: {description: Whether its newest run has a toolchain label, type: boolean}
                        branches: {type: array, items: {type: string}}
                        jobs: {type: array, items: {type: string}}
                        platforms: {type: array, items: {type: string}}
                        owners: {description: Those in its CODEOWNERS and its assignees, type: array, items: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/overview:
    get:
      summary: What is broken on trunk, new and largest
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/owner'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [trunk_runs, trunk_runs_failed, trunk_runs_unfinished, trunk_runs_behind,
                  unclustered_failures, problems, broken, new, largest, largest_sampled]
                properties:
                  trunk_runs: {type: integer, description: The runs at each shard's latest trunk commit}
                  trunk_runs_failed: {type: integer}
                  trunk_runs_unfinished:
                    description: Those that did not fail, but were cut short or have no known outcome
                    type: integer
                  trunk_runs_behind:
                    description: Those of a shard that has not reported at its job's latest commit
                    type: integer
                  unclustered_failures:
                    description: Failures that stand on trunk, and are not listed because they have no message
                    type: integer
                  problems: {type: array, items: {$ref: '#/components/schemas/BrokenProblem'}}
                  broken: {type: array, items: {$ref: '#/components/schemas/BrokenCluster'}}
                  new: {type: array, items: {$ref: '#/components/schemas/ClusterWithReach'}}
                  largest: {type: array, items: {$ref: '#/components/schemas/ClusterWithReach'}}
                  largest_sampled:
                    description: Whether `largest` ranks by only the latest of the runs that match the filter
                    type: boolean
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/overview/problems:
    get:
      summary: Every problem on trunk, with exact counts
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/owner'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/BrokenProblem'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/overview/new:
    get:
      summary: Every new cluster, with exact counts
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/owner'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/ClusterWithReach'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/overview/largest:
    get:
      summary: Every cluster, largest first, with exact counts
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/owner'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/ClusterWithReach'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/clusters:
    get:
      summary: List clusters, largest first, counted within the filter
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/commit'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/pr'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/outcome'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/url'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Cluster'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/similar:
    get:
      summary: Clusters that are like a message, or like the errors in a piece of a log
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: q, in: query, required: true, schema: {type: string}}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Cluster'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/clusters/{id}:
    get:
      summary: A cluster, with a page of its failures
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/WholeCluster'}}}
        '307':
          description: It was merged into this one
          content: {application/json: {schema: {$ref: '#/components/schemas/WholeCluster'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/clusters/{id}/suspects:
    get:
      summary: The commits that may have broken trunk with it. No verdict depends on them
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {name: build, in: query, description: 'For `bisect`, a shell command that builds a commit', schema: {type: string}}
      - {name: binary, in: query, description: 'For `bisect`, the path of the test program', schema: {type: string}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [cluster, project, last_good, first_bad, commit_count, suspects, why_none, compare_url, bisect,
                  why_no_bisect]
                properties:
                  cluster: {type: string, pattern: '^[0-9a-f]{16}$'}
                  project: {type: string}
                  last_good: {description: Null unless both ends of the range are known, type: [string, 'null']}
                  first_bad: {type: [string, 'null']}
                  commit_count: {description: The commits in the range; 0 if their diffs are not stored, type: integer}
                  suspects:
                    description: At most three, likeliest first
                    type: array
                    items:
                      type: object
                      required: [commit, author, subject, evidence]
                      properties:
                        commit: {type: string}
                        author: {type: [string, 'null']}
                        subject: {type: [string, 'null']}
                        evidence: {description: 'Sentences, strongest first', type: array, items: {type: string}}
                  why_none: {description: Why there are no suspects, type: [string, 'null']}
                  compare_url: {type: [string, 'null']}
                  bisect: {description: A line for a POSIX shell that runs `git bisect`, type: [string, 'null']}
                  why_no_bisect: {type: [string, 'null']}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/runs/{id}/missing-diffs:
    get:
      summary: The ranges of commits that bear on its failures, and whose diffs are not stored
      security: [{token: [read]}, {token: [ingest]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [ranges]
                properties:
                  ranges:
                    type: array
                    items:
                      type: object
                      required: [base, head, pr]
                      properties:
                        base: {type: string}
                        head: {type: string}
                        pr: {description: Whether one diff for the whole range is wanted, type: boolean}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/diffs:
    post:
      summary: Store what the commits of a range changed
      security: [{token: [ingest]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: head, in: query, required: true, description: The range's last commit. It must have a run, schema: {type: string}}
      - {name: pr, in: query, description: The body has one diff for a whole pull request, schema: {type: boolean}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [commits]
              properties:
                commits:
                  type: array
                  minItems: 1
                  maxItems: 200
                  items:
                    type: object
                    required: [commit, parent]
                    properties:
                      commit: {description: Its whole hash, type: string}
                      parent: {description: 'Its first parent, or the base of a pull request', type: string}
                      author: {type: string}
                      subject: {type: string}
                      files:
                        type: array
                        items:
                          type: object
                          required: [path]
                          properties:
                            path: {description: From the repository's root, type: string}
                            definitions:
                              description: The changed functions and classes, such as `Cart.total`
                              type: array
                              items: {type: string}
                            edits:
                              type: array
                              items:
                                type: object
                                required: [line, added, removed]
                                properties:
                                  line: {description: Where it starts in the new file, type: integer}
                                  added: {type: integer}
                                  removed: {type: integer}
      responses:
        '201':
          description: Stored
          content:
            application/json:
              schema:
                type: object
                required: [stored]
                properties: {stored: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/clusters/{id}/history:
    get:
      summary: When it began, and what its failures share
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Cluster'}
                - type: object
                  required: [first_seen, last_seen, last_good, first_bad, failing_since, commits_between, still_failing,
                    came_back, ownership, signatures, shared]
                  properties:
                    first_seen: {type: [string, 'null'], format: date-time}
                    last_seen: {type: [string, 'null'], format: date-time}
                    last_good: {type: [string, 'null']}
                    first_bad:
                      type: [string, 'null']
                      description: Where it last broke trunk. Null if no stored run shows that.
                    failing_since:
                      type: [string, 'null']
                      description: The earliest stored commit of that breakage, even if `first_bad` is not known.
                    commits_between:
                      type: integer
                      description: Trunk commits after `last_good` and before `first_bad`. Any may be the cause.
                    still_failing: {type: boolean}
                    came_back: {type: boolean}
                    ownership: {$ref: '#/components/schemas/Ownership'}
                    signatures:
                      type: array
                      items:
                        type: object
                        required: [id, title]
                        properties:
                          id: {type: string, pattern: '^[0-9a-f]{16}$'}
                          title: {type: string}
                    shared:
                      type: array
                      items:
                        type: object
                        required: [kind, value, failures_with, failures, passes_with, passes]
                        properties:
                          kind: {type: string}
                          value: {type: string}
                          failures_with: {type: integer}
                          failures: {type: integer}
                          passes_with: {type: integer}
                          passes: {type: integer}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/clusters/{id}/explain:
    get:
      summary: Its message, what varies in it, and its tests and jobs
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Reach'}
                - type: object
                  required: [message, location, signature]
                  properties:
                    message: {type: string}
                    location: {type: [string, 'null']}
                    signature: {$ref: '#/components/schemas/Signature'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/clusters/{id}/decisions:
    post:
      summary: Decide something about a cluster
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - name: action
        in: query
        required: true
        schema: {type: string, enum: [title, note, link, resolve, merge, split, assign]}
      - {$ref: '#/components/parameters/value'}
      - {$ref: '#/components/parameters/by'}
      responses:
        '201':
          description: It has taken effect
          content: {application/json: {schema: {$ref: '#/components/schemas/Decision'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/decisions:
    get:
      summary: List decisions, newest first
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/cluster'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Decision'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/decisions/{id}:
    delete:
      summary: Undo a decision
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/by'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Decision'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/recluster:
    post:
      summary: Start re-clustering all projects
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/backend'}
      - {$ref: '#/components/parameters/dry_run'}
      - {$ref: '#/components/parameters/distributed'}
      responses:
        '202':
          description: It has started
          content: {application/json: {schema: {$ref: '#/components/schemas/Reclustering'}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      summary: The state of re-clustering
      security: [{token: [read]}]
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Reclustering'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests:
    get:
      summary: Tests whose name holds some text
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/q'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Test'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/history:
    get:
      summary: A test's results, newest first
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: name, in: query, required: true, schema: {type: string}}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/origin'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Test'}
                - type: object
                  required: [items, next]
                  properties:
                    items: {type: array, items: {$ref: '#/components/schemas/Result'}}
                    next: {type: [string, 'null']}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/family:
    get:
      summary: The results of all a test's parameter variants, one for each run
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: name, in: query, required: true, schema: {type: string}}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/origin'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - name: variant_limit
        in: query
        description: Variants in a page; at most 10,000. By default 1,000 if `limit` is given, or else all.
        schema: {type: integer}
      - name: variant_cursor
        in: query
        description: The `variant_next` of the page before, which had the same `limit` and `cursor`.
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [name, items, next, variants, variant_count, variant_next]
                properties:
                  name: {type: string}
                  items: {type: array, items: {$ref: '#/components/schemas/Result'}}
                  next: {type: [string, 'null']}
                  variant_count: {description: Over all pages, type: integer}
                  variant_next: {type: [string, 'null']}
                  variants:
                    type: array
                    items:
                      type: object
                      required: [name, passed, failed]
                      properties:
                        name: {type: string}
                        passed: {type: integer, description: Only the passes that logs name.}
                        failed: {type: integer}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/summary:
    get:
      summary: A test's rates, by job too, and its errors
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: name, in: query, required: true, schema: {type: string}}
      - name: variants
        in: query
        description: Summarise all its parameter variants, even if a test has exactly this name.
        schema: {type: boolean}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/origin'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Test'}
                - {$ref: '#/components/schemas/Figures'}
                - type: object
                  required: [oldest, has_older, trunk, clusters, changes, jobs, ownership]
                  properties:
                    ownership: {$ref: '#/components/schemas/Ownership'}
                    oldest: {type: [string, 'null'], format: date-time, description: The oldest result counted.}
                    has_older: {type: boolean}
                    trunk: {$ref: '#/components/schemas/Figures'}
                    changes: {type: array, items: {$ref: '#/components/schemas/TrendChange'}, description: The latest 100.}
                    clusters: {type: array, items: {$ref: '#/components/schemas/ClusterCount'}}
                    jobs:
                      type: array
                      items:
                        allOf:
                        - {$ref: '#/components/schemas/Figures'}
                        - type: object
                          required: [job, platform]
                          properties: {job: {type: [string, 'null']}, platform: {type: [string, 'null']}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/flaky:
    get:
      summary: Tests that have flaked lately, the most often first
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/owner'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items:
                    type: array
                    items:
                      type: object
                      required: [name, flakes, last_at, run, cluster, title, ownership]
                      properties:
                        ownership: {$ref: '#/components/schemas/Ownership'}
                        name: {type: string}
                        flakes: {type: integer}
                        last_at: {type: string, format: date-time}
                        run: {type: integer}
                        cluster: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
                        title: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/changes:
    get:
      summary: Where durations and flake rates changed on trunk, the latest first
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/platform'}
      - {name: name, in: query, description: 'Only this test, or its variants.', schema: {type: string}}
      - {name: kind, in: query, schema: {type: string, enum: [duration, flakes, job]}}
      - {name: worse, in: query, description: Only rises that have not been undone., schema: {type: boolean}}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/TrendList'}
                - type: object
                  required: [items]
                  properties:
                    items: {type: array, items: {$ref: '#/components/schemas/TrendChange'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/slowest:
    get:
      summary: Tests by their median duration at each job's latest 20 trunk commits
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/TrendList'}
                - type: object
                  required: [items]
                  properties:
                    items: {type: array, items: {$ref: '#/components/schemas/SlowTest'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/durations:
    get:
      summary: A test's duration at each of one job's latest 1,000 trunk commits, oldest first
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: name, in: query, required: true, schema: {type: string}}
      - {name: job, in: query, description: Absent for the runs that name no job., schema: {type: string}}
      - {name: platform, in: query, description: Absent for the runs that name no platform., schema: {type: string}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/TestedCommit'}
                      - type: object
                        required: [duration_ms]
                        properties:
                          duration_ms: {type: [integer, 'null'], description: Null where no run gives one.}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tests/ranking:
    get:
      summary: Tests by the runs that they broke
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/commit'}
      - {$ref: '#/components/parameters/branch'}
      - {$ref: '#/components/parameters/pr'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/outcome'}
      - {$ref: '#/components/parameters/label'}
      - {$ref: '#/components/parameters/url'}
      - {$ref: '#/components/parameters/since'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/Test'}
                      - type: object
                        required: [runs_broken, flakes]
                        properties: {runs_broken: {type: integer}, flakes: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/check:
    get:
      summary: Whether every failure of some runs, a commit or a pull request is excused
      description: >-
        With `limit`, it lists that many problems, each with its first 20 groups. Without, it lists
        them all. The other fields always cover every failure.
      security: [{token: [read]}, {token: [ingest]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/run'}
      - {$ref: '#/components/parameters/commit'}
      - {$ref: '#/components/parameters/pr'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/platform'}
      - name: problem
        in: query
        description: List only this problem. `limit`, 100 by default, and `cursor` then page its groups.
        schema: {type: string}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [result, summary, commit, runs, doubts, notes, markdown, problems, groups,
                  failure_count, problem_count, next]
                properties:
                  result: {type: string, enum: [passed, failed, unknown]}
                  summary: {type: string}
                  commit:
                    description: The commit that was judged; null if the runs name none, or several
                    type: [string, 'null']
                  runs: {type: array, items: {type: integer}}
                  doubts: {type: array, items: {type: string}}
                  notes:
                    description: What did not run, or was not tested, where the settings excuse it
                    type: array
                    items: {type: string}
                  markdown: {type: string}
                  failure_count: {type: integer}
                  problem_count: {description: Over all pages, type: integer}
                  next: {type: [string, 'null']}
                  problems:
                    description: New ones first
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/ProblemCount'}
                      - type: object
                        required: [verdict, verdicts, group_count, next, ownership]
                        properties:
                          ownership: {$ref: '#/components/schemas/Ownership'}
                          group_count: {description: Over all pages, type: integer}
                          next:
                            description: The cursor of its other groups, to send with `problem`
                            type: [string, 'null']
                          verdict:
                            description: The least excused of its failures' verdicts
                            $ref: '#/components/schemas/Verdict'
                          verdicts:
                            description: How many of its failures have each verdict
                            type: object
                            propertyNames: {$ref: '#/components/schemas/Verdict'}
                            additionalProperties: {type: integer}
                  groups:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/Judgement'}
                      - type: object
                        required: [cluster, problem, title, given_title, failures, examples, changed_files]
                        properties:
                          changed_files:
                            description: The files of the change that its stack passes through. Empty if it is excused
                            type: array
                            items: {type: string}
                          given_title: {description: What a person titled its cluster, type: [string, 'null']}
                          problem: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
                          cluster: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
                          title: {type: string}
                          failures: {type: integer}
                          examples: {type: array, items: {$ref: '#/components/schemas/GroupFailure'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/check/failures:
    get:
      summary: All the failures of a check that have one cluster and one verdict
      security: [{token: [read]}, {token: [ingest]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/run'}
      - {$ref: '#/components/parameters/commit'}
      - {$ref: '#/components/parameters/pr'}
      - {$ref: '#/components/parameters/job'}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/cluster'}
      - {name: verdict, in: query, required: true, schema: {$ref: '#/components/schemas/Verdict'}}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: Without `cluster`, those that are in none
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/GroupFailure'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/compare:
    get:
      summary: How the failures of two runs differ
      description: With `limit`, a page has up to that many items of each list. Without, the lists are whole.
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: old, in: query, required: true, schema: {type: integer}}
      - {name: new, in: query, required: true, schema: {type: integer}}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [new, fixed, unchanged, not_run, counts, next]
                properties:
                  next: {type: [string, 'null']}
                  counts:
                    description: The length of each list, over all pages
                    type: object
                    required: [new, fixed, unchanged, not_run]
                    properties:
                      new: {type: integer}
                      fixed: {type: integer}
                      unchanged: {type: integer}
                      not_run: {type: integer}
                  new: {type: array, items: {$ref: '#/components/schemas/Failure'}}
                  fixed: {type: array, items: {$ref: '#/components/schemas/Failure'}}
                  unchanged: {type: array, items: {$ref: '#/components/schemas/Failure'}}
                  not_run: {type: array, items: {$ref: '#/components/schemas/Failure'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/quarantines:
    get:
      summary: List the active quarantines
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/all'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Quarantine'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Quarantine a test, in place of any quarantine of it for the same platforms and cluster
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: test, in: query, required: true, schema: {type: string}}
      - {$ref: '#/components/parameters/platform'}
      - {$ref: '#/components/parameters/cluster'}
      - {name: reason, in: query, required: true, schema: {type: string}}
      - {$ref: '#/components/parameters/link'}
      - {$ref: '#/components/parameters/expires'}
      - {$ref: '#/components/parameters/by'}
      responses:
        '201':
          description: Made
          content: {application/json: {schema: {$ref: '#/components/schemas/Quarantine'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/quarantines/import:
    post:
      summary: Read PyTorch's disabled tests
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/expires'}
      - {$ref: '#/components/parameters/by'}
      requestBody:
        required: true
        description: PyTorch's DISABLED issues, or its file of them.
        content: {'*/*': {}}
      responses:
        '201':
          description: Those that were added
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Quarantine'}}
        '200':
          description: All were active already
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Quarantine'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/quarantines/export:
    get:
      summary: What makes a runner skip them
      security: [{token: [read]}, {token: [ingest]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - name: format
        in: query
        required: true
        schema: {type: string, enum: [pytest, gtest, pytorch]}
      - {$ref: '#/components/parameters/platform'}
      responses:
        '200': {description: OK, content: {text/plain: {}, application/json: {}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/quarantines/suggestions:
    get:
      summary: Tests to quarantine and to release
      description: With `limit`, a page has up to that many items of each list. Without, the lists are whole.
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [release, quarantine, drafts, counts, next]
                properties:
                  next: {type: [string, 'null']}
                  counts:
                    description: The length of each list, over all pages
                    type: object
                    required: [quarantine, release, drafts]
                    properties:
                      quarantine: {type: integer}
                      release: {type: integer}
                      drafts: {type: integer}
                  release: {type: array, items: {$ref: '#/components/schemas/Quarantine'}}
                  quarantine:
                    type: array
                    items:
                      allOf:
                      - {$ref: '#/components/schemas/QuarantineSubject'}
                      - type: object
                        required: [cluster, cause]
                        properties:
                          cluster: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
                          cause: {type: string}
                  drafts:
                    type: array
                    items:
                      type: object
                      required: [title, body]
                      properties: {title: {type: string}, body: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/quarantines/{id}:
    delete:
      summary: Release a quarantine
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/by'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Quarantine'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/owners:
    get:
      summary: The project's CODEOWNERS
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/CodeOwners'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Replace the project's CODEOWNERS and its list of files
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/by'}
      requestBody:
        required: true
        description: 'The file itself, or {"codeowners": TEXT, "files": [PATH, ...]} with paths from the root.'
        content: {'*/*': {}}
      responses:
        '200':
          description: It has taken effect
          content: {application/json: {schema: {$ref: '#/components/schemas/CodeOwners'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      summary: Remove the project's CODEOWNERS
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      responses:
        '200':
          description: What was removed
          content: {application/json: {schema: {$ref: '#/components/schemas/CodeOwners'}}}
        default: {$ref: '#/components/responses/Problem'}

  /api/v1/owners/lookup:
    get:
      summary: Who owns a file or a test
      security: [{token: [read]}]
      parameters:
      - {$ref: '#/components/parameters/project'}
      - {name: path, in: query, description: A path as a log prints it., schema: {type: string}}
      - {name: test, in: query, description: A test's whole name., schema: {type: string}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [ownership]
                properties:
                  ownership: {$ref: '#/components/schemas/Ownership'}
        default: {$ref: '#/components/responses/Problem'}

  /api/v1/access:
    get:
      summary: What the caller may do
      security: [{token: []}]
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Grant'}
                - type: object
                  required: [token, is_open]
                  properties: {token: {type: [string, 'null']}, is_open: {type: boolean}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens:
    get:
      summary: List tokens
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Token'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Make a token
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/name'}
      - name: scope
        in: query
        required: true
        schema: {type: array, items: {type: string, enum: [read, ingest, admin]}}
      - {$ref: '#/components/parameters/project'}
      - {$ref: '#/components/parameters/pull_requests_only'}
      responses:
        '201':
          description: The secret is shown only here
          content:
            application/json:
              schema:
                allOf:
                - {$ref: '#/components/schemas/Token'}
                - type: object
                  required: [secret]
                  properties: {secret: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens/{id}:
    delete:
      summary: Revoke a token, by its number or name
      security: [{token: [admin]}]
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/prune:
    post:
      summary: Remove old runs now
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/keep_days'}
      - {$ref: '#/components/parameters/keep_bytes'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [runs_removed, bytes]
                properties: {runs_removed: {type: integer}, bytes: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/deliveries:
    get:
      summary: List the work with GitHub and chat, newest first
      security: [{token: [admin]}]
      parameters:
      - {$ref: '#/components/parameters/state'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [next, items]
                properties:
                  next: {type: [string, 'null']}
                  items: {type: array, items: {$ref: '#/components/schemas/Delivery'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/deliveries/{id}/retry:
    post:
      summary: Queue a failed delivery again
      security: [{token: [admin]}]
      parameters: [{$ref: '#/components/parameters/id'}]
      responses:
        '202':
          description: It is queued
          content: {application/json: {schema: {$ref: '#/components/schemas/Delivery'}}}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/github:
    post:
      summary: Take one of GitHub's events, signed in X-Hub-Signature-256
      security: []
      requestBody:
        required: true
        description: The payload, as JSON or a form.
        content: {'*/*': {}}
      responses:
        '202':
          description: Its work is queued
          content:
            application/json:
              schema:
                type: object
                required: [queued]
                properties: {queued: {type: boolean}}
        '200':
          description: It calls for none
          content:
            application/json:
              schema:
                type: object
                required: [queued]
                properties: {queued: {type: boolean}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/workers/seal:
    get:
      summary: The version and rules that a worker must have
      security: [{token: [admin]}]
      parameters: [{$ref: '#/components/parameters/project'}]
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [seal]
                properties: {seal: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/workers/bundles:
    post:
      summary: Store logs that a worker has parsed
      security: [{token: [admin]}]
      parameters: [{$ref: '#/components/parameters/project'}]
      requestBody:
        required: true
        description: What `faultline worker bundle` printed.
        content: {'*/*': {}}
      responses:
        '201':
          description: They are on disk
          content:
            application/json:
              schema:
                type: object
                required: [runs, new]
                properties:
                  runs: {type: array, items: {type: integer}}
                  new: {type: integer}
        '200':
          description: They were stored before
          content:
            application/json:
              schema:
                type: object
                required: [runs, new]
                properties:
                  runs: {type: array, items: {type: integer}}
                  new: {type: integer}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/workers/sources:
    post:
      summary: Which of some files are stored
      security: [{token: [admin]}]
      parameters: [{$ref: '#/components/parameters/project'}]
      requestBody:
        required: true
        description: Their keys, one a line.
        content: {'*/*': {}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [stored]
                properties: {stored: {type: array, items: {type: string}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/workers/shards:
    post:
      summary: Take a shard of a distributed re-clustering; empty if none waits
      security: [{token: [admin]}]
      responses:
        '200': {description: OK, content: {application/octet-stream: {}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/workers/results:
    post:
      summary: Return a shard's result
      security: [{token: [admin]}]
      requestBody:
        required: true
        description: What `faultline worker shard` printed.
        content: {'*/*': {}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Problem'}
  /healthz:
    get:
      summary: Liveness
      security: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties: {status: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      summary: Prometheus metrics
      security: [{token: [read]}]
      responses:
        '200': {description: OK, content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes: {token: {type: http, scheme: bearer}}
  parameters:
    owner:
      name: owner
      in: query
      description: Only what this user, team or email address owns, or with `none` what has no owner.
      schema: {type: string}
    id: {name: id, in: path, required: true, schema: {type: string}}
    project:
      name: project
      in: query
      description: Where it only filters, absent means all; elsewhere `default`.
      schema: {type: string}
    job:
      name: job
      in: query
      description: The CI job's name.
      schema: {type: string}
    commit:
      name: commit
      in: query
      description: The commit that was tested.
      schema: {type: string}
    branch:
      name: branch
      in: query
      description: Its branch.
      schema: {type: string}
    pr:
      name: pr
      in: query
      description: The pull request's number.
      schema: {type: integer}
    base:
      name: base
      in: query
      description: The commit that the pull request is based on.
      schema: {type: string}
    attempt:
      name: attempt
      in: query
      description: 1 for the first try.
      schema: {type: integer}
    platform:
      name: platform
      in: query
      description: Such as `linux`.
      schema: {type: string}
    outcome:
      name: outcome
      in: query
      description: '`failed` or `passed`. An upload may also give `cancelled`, or a CI system''s own word.'
      schema: {type: string}
    started_at:
      name: started_at
      in: query
      description: ISO 8601, or seconds or milliseconds since 1970.
      schema: {type: string}
    commit_time:
      name: commit_time
      in: query
      description: ISO 8601, or seconds since 1970.
      schema: {type: string}
    url:
      name: url
      in: query
      description: A link to the job.
      schema: {type: string}
    label:
      name: label
      in: query
      description: Any tag. An upload may repeat it.
      schema: {type: string}
    file:
      name: file
      in: query
      description: A name to show.
      schema: {type: string}
    origin:
      name: origin
      in: query
      description: Only runs on trunk, outside pull requests, or of pull requests.
      schema: {type: string, enum: [trunk, branches, pulls]}
    since:
      name: since
      in: query
      description: Runs that started at this time or later.
      schema: {type: string}
    until:
      name: until
      in: query
      description: Runs that started before this time.
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: Items in a page; at most 10,000.
      schema: {type: integer}
    cursor:
      name: cursor
      in: query
      description: The `next` of the page before.
      schema: {type: string}
    from:
      name: from
      in: query
      description: The first line.
      schema: {type: integer}
    to:
      name: to
      in: query
      description: The last line.
      schema: {type: integer}
    plain:
      name: plain
      in: query
      description: Without colour, redraws and carriage returns.
      schema: {type: boolean}
    q:
      name: q
      in: query
      description: What to look for, in any letter case.
      schema: {type: string}
    test:
      name: test
      in: query
      description: A test's name in any spelling, or the end of it if that is unique.
      schema: {type: string}
    name:
      name: name
      in: query
      description: A test's name, as for `test`; or a token's.
      schema: {type: string}
    value:
      name: value
      in: query
      description: The text, the cluster to merge into, or the signature to split off.
      schema: {type: string}
    by:
      name: by
      in: query
      description: The author; by default the token's name.
      schema: {type: string}
    cluster:
      name: cluster
      in: query
      description: A cluster's id.
      schema: {type: string, pattern: '^[0-9a-f]{16}$'}
    backend:
      name: backend
      in: query
      description: What sketches the lines.
      schema: {type: string, enum: [auto, cuda, simd, scalar]}
    dry_run:
      name: dry_run
      in: query
      description: Change nothing.
      schema: {type: boolean}
    run:
      name: run
      in: query
      description: Runs to check.
      schema: {type: array, items: {type: integer}}
    all:
      name: all
      in: query
      description: Expired and released ones too.
      schema: {type: boolean}
    link:
      name: link
      in: query
      description: An http or https link.
      schema: {type: string}
    expires:
      name: expires
      in: query
      description: When it ends. A date alone is its last day, in UTC.
      schema: {type: string}
    pull_requests_only:
      name: pull_requests_only
      in: query
      description: Its uploads cannot change trunk's history.
      schema: {type: boolean}
    keep_days:
      name: keep_days
      in: query
      description: Remove runs that started longer ago.
      schema: {type: integer}
    keep_bytes:
      name: keep_bytes
      in: query
      description: Remove the oldest runs while the database is larger.
      schema: {type: integer}
    state:
      name: state
      in: query
      description: Only those in this state.
      schema: {type: string, enum: [pending, done, failed]}
    distributed:
      name: distributed
      in: query
      description: Hand the work out as shards.
      schema: {type: boolean}
  responses:
    Problem:
      description: An RFC 9457 problem, whose detail names the cause
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
    Stamp:
      type: object
      required: [by, at]
      properties: {by: {type: string}, at: {type: string, format: date-time}}
    Failure:
      type: object
      required: [test, kind, line, message, location, step, confidence, duration_ms, rerun, hint, flaky, signature,
        cluster, problem, inferred, scope, frames]
      properties:
        test: {type: [string, 'null']}
        kind:
          type: string
          enum: [test, crash, timeout, build, lint, dependency, infrastructure, other]
        line: {type: integer}
        message: {type: string}
        location: {type: [string, 'null']}
        frames:
          description: A few frames of its stack as "file function", the project's own and the innermost first
          type: array
          items: {type: string}
        step: {type: [string, 'null']}
        scope: {type: [string, 'null']}
        confidence: {type: string, enum: [low, medium, high]}
        duration_ms: {type: [integer, 'null']}
        rerun: {type: [string, 'null']}
        hint: {type: [string, 'null']}
        flaky: {type: boolean}
        signature: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
        cluster: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
        problem:
          description: Among the failures of its run or check. Null where failures are listed apart from those
          type: [string, 'null']
          pattern: '^[0-9a-f]{16}$'
        inferred: {type: boolean}
    PackageBuild:
      type: object
      required: [run, project, software, version, toolchain, platform, at]
      properties:
        run: {type: integer}
        project: {type: string}
        software: {type: string}
        version: {description: With its suffix, type: string}
        toolchain: {type: string}
        platform: {type: [string, 'null']}
        at: {type: string}
    ProblemCount:
      description: Clusters that are probably one bug. It never excuses a failure
      type: object
      required: [id, title, failures, clusters, place, reasons]
      properties:
        id:
          description: That of its first cluster; null for failures with no message
          type: [string, 'null']
          pattern: '^[0-9a-f]{16}$'
        title: {type: string}
        failures: {type: integer}
        clusters: {type: array, items: {type: string, pattern: '^[0-9a-f]{16}$'}}
        place: {description: The file and line to open first, type: [string, 'null']}
        reasons: {description: Why its clusters were joined, type: array, items: {type: string}}
    Verdict:
      type: string
      enum: [new, unknown, broken-trunk, flaky, infrastructure, quarantined, tolerated]
    Judgement:
      type: object
      required: [verdict, evidence]
      properties:
        verdict: {$ref: '#/components/schemas/Verdict'}
        evidence:
          type: object
          required: [sentence, runs]
          properties:
            sentence: {type: string}
            runs: {type: array, items: {type: integer}}
    JudgedFailure:
      allOf:
      - {$ref: '#/components/schemas/Failure'}
      - {$ref: '#/components/schemas/Judgement'}
    GroupFailure:
      allOf:
      - {$ref: '#/components/schemas/Failure'}
      - type: object
        required: [run, job, needs_scope]
        properties:
          run: {type: integer}
          job: {type: [string, 'null']}
          needs_scope:
            description: Only its scope tells it from another failure of its run
            type: boolean
    RunFields:
      type: object
      required: [project, job, commit, branch, pr, base, attempt, platform, started_at, commit_time, received_at,
        url, labels]
      properties:
        project: {type: string}
        job: {type: [string, 'null']}
        commit: {type: [string, 'null']}
        branch: {type: [string, 'null']}
        pr: {type: [integer, 'null']}
        base: {type: [string, 'null']}
        attempt: {type: integer}
        platform: {type: [string, 'null']}
        started_at: {type: [string, 'null'], format: date-time}
        commit_time: {type: [string, 'null'], format: date-time}
        received_at: {type: string, format: date-time}
        url: {type: [string, 'null']}
        labels: {type: array, items: {type: string}}
    RunHeading:
      allOf:
      - {$ref: '#/components/schemas/RunFields'}
      - type: object
        required: [id, file, outcome, formats, lines, partial, unshown, early_stops, failure_count, reported, build]
        properties:
          id: {type: integer}
          file: {type: [string, 'null']}
          outcome: {type: string, enum: [failed, passed, unknown]}
          formats: {type: array, items: {type: string}}
          lines: {type: integer}
          partial: {type: boolean}
          unshown: {type: integer}
          early_stops:
            type: array
            items:
              type: object
              required: [scope, line, failure_line, planned, not_run]
              properties:
                scope: {type: [string, 'null']}
                line: {type: integer}
                failure_line: {type: [integer, 'null']}
                planned: {type: [integer, 'null']}
                not_run: {type: [integer, 'null']}
          failure_count: {type: integer}
          reported:
            type: [object, 'null']
            required: [passed, failed, errors, skipped]
            properties:
              passed: {type: integer}
              failed: {type: integer}
              errors: {type: integer}
              skipped: {type: integer}
          build:
            type: [object, 'null']
            required: [software, version, failed_command]
            properties:
              software: {type: [string, 'null']}
              version: {type: [string, 'null']}
              failed_command: {type: [string, 'null']}
    ListedRun:
      allOf:
      - {$ref: '#/components/schemas/RunHeading'}
      - type: object
        required: [cause]
        properties: {cause: {oneOf: [{$ref: '#/components/schemas/Failure'}, {type: 'null'}]}}
    Run:
      allOf:
      - {$ref: '#/components/schemas/RunHeading'}
      - type: object
        required: [cause, alternatives, problems, clusters, failures, next]
        properties:
          cause: {oneOf: [{$ref: '#/components/schemas/JudgedFailure'}, {type: 'null'}]}
          alternatives:
            description: Up to two other lines that may be the cause, when its confidence is not high.
            type: array
            items: {$ref: '#/components/schemas/Failure'}
          problems: {type: array, items: {$ref: '#/components/schemas/ProblemCount'}}
          clusters: {type: array, items: {$ref: '#/components/schemas/ClusterCount'}}
          failures: {type: array, items: {$ref: '#/components/schemas/JudgedFailure'}}
          next: {type: [string, 'null']}
          skipped: {$ref: '#/components/schemas/SkippedFiles'}
    Upload:
      description: A list if the body was an archive of several logs.
      oneOf:
      - {$ref: '#/components/schemas/Run'}
      - type: object
        required: [next, items]
        properties:
          next: {type: [string, 'null']}
          items: {type: array, items: {$ref: '#/components/schemas/Run'}}
          skipped: {$ref: '#/components/schemas/SkippedFiles'}
    MinimalUpload:
      description: An Upload without the runs' failures and verdicts.
      oneOf:
      - allOf:
        - {$ref: '#/components/schemas/ListedRun'}
        - type: object
          required: []
          properties: {skipped: {$ref: '#/components/schemas/SkippedFiles'}}
      - type: object
        required: [next, items]
        properties:
          next: {type: [string, 'null']}
          items: {type: array, items: {$ref: '#/components/schemas/ListedRun'}}
          skipped: {$ref: '#/components/schemas/SkippedFiles'}
    AnyUpload:
      description: The header `Prefer` chooses which.
      anyOf: [{$ref: '#/components/schemas/Upload'}, {$ref: '#/components/schemas/MinimalUpload'}]
    SkippedFiles:
      description: The files in an archive that were not read. Only an upload's answer has it, and only if there are any.
      type: array
      items:
        type: object
        required: [file, reason, may_be_log]
        properties:
          file: {type: string}
          reason: {type: string}
          may_be_log:
            description: If true, a run with this `file` stands in for it, and does not show a pass.
            type: boolean
    Signature:
      type: object
      required: [id, version, text, site, notes, parts]
      properties:
        id: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
        version: {type: integer}
        text: {type: string}
        site: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}}
        parts:
          type: array
          items:
            type: object
            required: [text, mask]
            properties: {text: {type: string}, mask: {type: [string, 'null']}}
    ClusterCount:
      type: object
      required: [id, title, failures, inferred]
      properties:
        id: {type: string, pattern: '^[0-9a-f]{16}$'}
        title: {type: string}
        failures: {type: integer}
        inferred: {type: integer}
    Cluster:
      allOf:
      - {$ref: '#/components/schemas/ClusterCount'}
      - type: object
        required: [project, note, link, resolved_at]
        properties:
          project: {type: string}
          note: {type: [string, 'null']}
          link: {type: [string, 'null']}
          resolved_at: {type: [string, 'null'], format: date-time}
    WholeCluster:
      allOf:
      - {$ref: '#/components/schemas/Cluster'}
      - type: object
        required: [days, next, examples]
        properties:
          days: {type: array, items: {$ref: '#/components/schemas/Day'}}
          next: {type: [string, 'null']}
          examples:
            type: array
            items:
              allOf:
              - {$ref: '#/components/schemas/Failure'}
              - type: object
                required: [run, job, commit, at]
                properties:
                  run: {type: integer}
                  job: {type: [string, 'null']}
                  commit: {type: [string, 'null']}
                  at: {type: string, format: date-time}
    Day:
      type: object
      required: [day, failures]
      properties: {day: {type: string, format: date}, failures: {type: integer}}
    Count:
      type: object
      required: [name, failures]
      properties: {name: {type: string}, failures: {type: integer}}
    Reach:
      type: object
      required: [failures, last_seen, days, test_count, tests, job_count, jobs, sampled, days_sampled,
        failures_sampled]
      properties:
        failures: {type: integer}
        last_seen: {type: [string, 'null'], format: date-time}
        days: {type: array, items: {$ref: '#/components/schemas/Day'}}
        test_count: {type: integer}
        tests: {type: array, items: {$ref: '#/components/schemas/Count'}}
        job_count: {type: integer}
        jobs: {type: array, items: {$ref: '#/components/schemas/Count'}}
        sampled: {type: boolean, description: Whether the tests and jobs are lower bounds}
        days_sampled: {type: boolean, description: Whether days and last_seen are lower bounds}
        failures_sampled: {type: boolean, description: Whether failures is a lower bound}
    ClusterWithReach:
      allOf:
      - {$ref: '#/components/schemas/Cluster'}
      - {$ref: '#/components/schemas/Reach'}
      - type: object
        required: [ownership]
        properties:
          ownership: {$ref: '#/components/schemas/Ownership'}
    BrokenCluster:
      description: >-
        A cluster with failures on trunk that have not passed since. Its tests, jobs and last_seen are those of
        these failures, and its failures and days those of all runs that match the filter
      allOf:
      - {$ref: '#/components/schemas/ClusterWithReach'}
      - type: object
        required: [standing_failures, run, commit, in_latest_run]
        properties:
          standing_failures: {type: integer}
          run: {type: integer, description: The latest run with such a failure}
          commit: {type: string}
          in_latest_run:
            description: False if its shards have run since, with no result for its tests
            type: boolean
    BrokenProblem:
      description: A problem that counts only the failures on trunk that have not passed since
      allOf:
      - {$ref: '#/components/schemas/ProblemCount'}
      - type: object
        required: [first_clusters, ownership]
        properties:
          ownership: {$ref: '#/components/schemas/Ownership'}
          first_clusters: {type: array, minItems: 1, items: {$ref: '#/components/schemas/BrokenCluster'}}
    Ownership:
      description: Null if the project has no CODEOWNERS and nobody is assigned
      type: [object, 'null']
      required: [owners, assigned, evidence]
      properties:
        owners: {description: Empty if the evidence is weak, type: array, items: {type: string}}
        assigned: {description: Whether a person named the owner, type: boolean}
        evidence: {description: The grounds or why there is no owner, type: string}

    CodeOwners:
      type: object
      required: [project, made, fetched, rule_count, file_count, owners, skipped_count, skipped]
      properties:
        project: {type: string}
        made: {$ref: '#/components/schemas/Stamp'}
        fetched: {description: Whether it came from GitHub, type: boolean}
        rule_count: {type: integer}
        file_count: {type: integer}
        owners: {type: array, items: {type: string}}
        skipped_count: {type: integer}
        skipped:
          description: The first 100 lines with invalid syntax
          type: array
          items:
            type: object
            required: [line, reason]
            properties: {line: {type: integer}, reason: {type: string}}

    Decision:
      type: object
      required: [id, project, cluster, other_cluster, overridden, action, value, made, undone]
      properties:
        other_cluster:
          description: Where the other side of a merge or split is now
          type: [string, 'null']
          pattern: '^[0-9a-f]{16}$'
        overridden: {description: It does not count while its cluster is merged with another, type: boolean}
        id: {type: integer}
        project: {type: string}
        cluster: {type: string, pattern: '^[0-9a-f]{16}$'}
        action: {type: string, enum: [title, note, link, resolve, merge, split, assign]}
        value: {type: [string, 'null']}
        made: {$ref: '#/components/schemas/Stamp'}
        undone: {oneOf: [{$ref: '#/components/schemas/Stamp'}, {type: 'null'}]}
    NamedCluster:
      type: object
      required: [id, title]
      properties: {id: {type: string, pattern: '^[0-9a-f]{16}$'}, title: {type: string}}
    Reclustering:
      type: object
      required: [state, dry_run, started_at, finished_at, detail, backend, signatures, clusters, messages_signed_again,
        signatures_moved, clusters_merged, clusters_created, lines_sketched, causes_changed, runs_read_again,
        failures_moved, moves]
      properties:
        state: {type: string, enum: [never-run, running, done, failed]}
        dry_run: {type: boolean}
        started_at: {type: [string, 'null'], format: date-time}
        finished_at: {type: [string, 'null'], format: date-time}
        detail: {type: [string, 'null']}
        backend: {type: [string, 'null']}
        signatures: {type: integer}
        clusters: {type: integer}
        messages_signed_again: {type: integer}
        signatures_moved: {type: integer}
        clusters_merged: {type: integer}
        clusters_created: {type: integer}
        lines_sketched: {type: integer}
        causes_changed: {type: integer}
        runs_read_again: {type: integer}
        failures_moved: {type: integer}
        moves:
          description: The 100 largest moves of failures between two clusters
          type: array
          items:
            type: object
            required: [from, to, failures, merged]
            properties:
              from: {$ref: '#/components/schemas/NamedCluster'}
              to:
                description: Null for a new cluster that a dry run did not make
                oneOf: [{$ref: '#/components/schemas/NamedCluster'}, {type: 'null'}]
              failures: {type: integer}
              merged: {description: The cluster that they left is now part of another, type: boolean}
    TestedCommit:
      type: object
      required: [commit, run, at]
      properties:
        commit: {type: string}
        run: {type: integer, description: A run of the job at that commit.}
        at: {type: string, format: date-time, description: "The run's time."}
    TrendList:
      type: object
      required: [next, analysed_at, commits]
      properties:
        next: {type: [string, 'null']}
        analysed_at:
          type: [string, 'null']
          format: date-time
          description: When the nightly job made the list. Null if it has not run, or found no such runs on trunk.
        commits: {type: integer, description: The most commits that it had of any one job.}
    TrendSide:
      type: object
      description: The commits on one side of a change, as far as the next change.
      required: [commits, median_ms, at_most, flaked, inferred]
      properties:
        commits: {type: integer}
        median_ms: {type: [integer, 'null'], description: Null unless the kind is `duration`.}
        at_most: {type: boolean, description: The median is only an upper bound.}
        flaked: {type: [integer, 'null'], description: The commits with a flake. Null unless the kind is `flakes`.}
        inferred: {type: integer, description: The commits at which the pass is inferred.}
    TrendChange:
      type: object
      required: [kind, test, job, platform, rose, gradual, undone, before, after, job_percent, last_before,
        first_after, commits_in_range, sentence]
      properties:
        kind: {type: string, enum: [duration, flakes, job]}
        test: {type: [string, 'null'], description: Null if the kind is `job`.}
        job: {type: [string, 'null']}
        platform: {type: [string, 'null']}
        rose: {type: boolean, description: Slower or flakier.}
        gradual: {type: boolean}
        undone: {type: boolean, description: Later changes have taken it back.}
        before: {$ref: '#/components/schemas/TrendSide'}
        after: {$ref: '#/components/schemas/TrendSide'}
        job_percent:
          type: [integer, 'null']
          description: "The duration of the job's typical test afterwards, as a percentage of before."
        last_before: {$ref: '#/components/schemas/TestedCommit'}
        first_after: {$ref: '#/components/schemas/TestedCommit'}
        commits_in_range: {type: integer, description: 'The tested trunk commits after `last_before`, up to and including `first_after`.'}
        sentence: {type: string}
    SlowTest:
      type: object
      required: [name, job, platform, median_ms, commits]
      properties:
        name: {type: string}
        job: {type: [string, 'null']}
        platform: {type: [string, 'null']}
        median_ms: {type: integer}
        commits: {type: integer, description: How many commits the median is of.}
    Test:
      type: object
      required: [id, project, name, family]
      properties:
        id: {type: integer}
        project: {type: string}
        name: {type: string}
        family: {type: string}
    Result:
      allOf:
      - {$ref: '#/components/schemas/RunFields'}
      - type: object
        required: [run, outcome, inferred, at, flake, duration_ms, failure, other_failures]
        properties:
          run: {type: integer}
          outcome: {type: string, enum: [passed, failed, skipped]}
          inferred: {type: boolean, description: A pass that the run does not name. Verdicts never use it.}
          at: {type: string, format: date-time}
          flake: {type: boolean}
          duration_ms: {type: [integer, 'null']}
          failure: {oneOf: [{$ref: '#/components/schemas/Failure'}, {type: 'null'}]}
          other_failures:
            type: array
            description: One for each further distinct error, such as another variant's.
            items: {$ref: '#/components/schemas/Failure'}
    Figures:
      type: object
      required: [results, passed, inferred_passes, failed, flakes, skipped, undetermined, failure_rate, flake_rate,
        median_ms, slowest_ms, first_failed, last_failed]
      properties:
        results: {type: integer}
        passed: {type: integer}
        inferred_passes: {type: integer, description: How many of the passes are inferred.}
        failed: {type: integer}
        flakes: {type: integer}
        skipped: {type: integer}
        undetermined: {type: integer, description: Runs left out because they may not have run the test.}
        failure_rate: {type: [number, 'null']}
        flake_rate: {type: [number, 'null']}
        median_ms: {type: [integer, 'null']}
        slowest_ms: {type: [integer, 'null']}
        first_failed: {type: [string, 'null'], format: date-time, description: 'In any stored run, whatever the `limit`.'}
        last_failed: {type: [string, 'null'], format: date-time}
    QuarantineSubject:
      type: object
      required: [project, test, platforms, reason]
      properties:
        project: {type: string}
        test: {type: string}
        platforms: {type: array, items: {type: string}}
        reason: {type: string}
    Quarantine:
      allOf:
      - {$ref: '#/components/schemas/QuarantineSubject'}
      - type: object
        required: [id, family, cluster, link, made, expires_at, released]
        properties:
          id: {type: integer}
          family: {description: The test's name without its parameters, type: string}
          cluster: {type: [string, 'null'], pattern: '^[0-9a-f]{16}$'}
          link: {type: [string, 'null']}
          made: {$ref: '#/components/schemas/Stamp'}
          expires_at: {type: string, format: date-time}
          released: {oneOf: [{$ref: '#/components/schemas/Stamp'}, {type: 'null'}]}
    Grant:
      type: object
      required: [scopes, project, pull_requests_only]
      properties:
        scopes: {type: array, items: {type: string, enum: [read, ingest, admin]}}
        project: {type: [string, 'null']}
        pull_requests_only: {type: boolean}
    Token:
      allOf:
      - {$ref: '#/components/schemas/Grant'}
      - type: object
        required: [id, name, created_at, revoked_at]
        properties:
          id: {type: integer}
          name: {type: string}
          created_at: {type: string, format: date-time}
          revoked_at: {type: [string, 'null'], format: date-time}
    Delivery:
      type: object
      required: [id, kind, subject, state, attempts, at, note]
      properties:
        id: {type: integer}
        kind: {type: string}
        subject: {type: string}
        state: {type: string, enum: [pending, done, failed]}
        attempts: {type: integer}
        at: {type: string, format: date-time}
        note: {type: [string, 'null']}
