openapi: 3.1.0
info:
  title: Weir
  version: "1"
  description: >-
    Watches and steers the pipelines of `weir serve` and `weir run --listen`. Times are ISO 8601 in
    UTC. Replies may gain fields. A query parameter that is not listed is refused.
  license: { name: Apache-2.0, identifier: Apache-2.0 }
servers:
  - url: /api/v1
security:
  - token: []

paths:
  /openapi.json:
    get:
      operationId: getDocument
      summary: This document
      responses:
        "200":
          description: The document
          content: { application/json: { schema: { type: object } } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines:
    get:
      operationId: listPipelines
      summary: Every pipeline, and the files that are not valid
      responses:
        "200":
          description: The overview
          content: { application/json: { schema: { $ref: "#/components/schemas/Overview" } } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}:
    get:
      operationId: getPipeline
      summary: One pipeline, with its stages
      parameters: [{ $ref: "#/components/parameters/name" }]
      responses:
        "200": { $ref: "#/components/responses/Pipeline" }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/start:
    post:
      operationId: startPipeline
      summary: Starts a run of the file's newest valid version, unless one is under way
      description: The reply comes before the run has connected. A failure to start is in its status.
      parameters: [{ $ref: "#/components/parameters/name" }]
      responses:
        "200": { $ref: "#/components/responses/Pipeline" }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/stop:
    post:
      operationId: stopPipeline
      summary: Stops the pipeline, and answers once it has drained
      description: It stays stopped after a restart of `weir serve`. `weir run` exits.
      parameters: [{ $ref: "#/components/parameters/name" }]
      responses:
        "200": { $ref: "#/components/responses/Pipeline" }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/stages:
    get:
      operationId: listStages
      summary: The stages in the order in which a record meets them, with their counts
      parameters: [{ $ref: "#/components/parameters/name" }]
      responses:
        "200":
          description: The stages
          content:
            application/json:
              schema:
                type: object
                properties:
                  stages: { type: array, items: { $ref: "#/components/schemas/Stage" } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/series:
    get:
      operationId: getSeries
      summary: Recent rates and lag, since the process started
      parameters:
        - $ref: "#/components/parameters/name"
        - name: step
          in: query
          description: By the second for ten minutes, or by the minute for a day.
          schema: { type: string, enum: [second, minute], default: second }
      responses:
        "200":
          description: Columns of equal length, oldest first
          content: { application/json: { schema: { $ref: "#/components/schemas/Series" } } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/history:
    get:
      operationId: getHistory
      summary: The runs and their changes of status, also from before a restart
      parameters:
        - $ref: "#/components/parameters/name"
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
      responses:
        "200":
          description: The runs, newest first
          content:
            application/json:
              schema:
                type: object
                properties:
                  runs: { type: array, items: { $ref: "#/components/schemas/Run" } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/recent-errors:
    get:
      operationId: listRecentErrors
      summary: The 100 newest error records of the latest run, whatever their destination
      parameters:
        - $ref: "#/components/parameters/name"
        - { name: stage, in: query, description: "By default, all stages together.", schema: { type: string } }
      responses:
        "200":
          description: The records, newest first
          content:
            application/json:
              schema:
                type: object
                properties:
                  errors: { type: array, items: { $ref: "#/components/schemas/BriefError" } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/preview:
    get:
      operationId: previewPipeline
      summary: The source's first records after each step of the file's newest valid version
      description: Nothing is written or committed. A third preview at one time gets 429.
      parameters:
        - $ref: "#/components/parameters/name"
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100, default: 10 } }
      responses:
        "200":
          description: The preview
          content: { application/json: { schema: { $ref: "#/components/schemas/Preview" } } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/errors:
    get:
      operationId: listErrors
      summary: A page of the stored error records that the filters choose
      description: The first call on stored records reads them all, and later ones only what is new.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/ids"
        - $ref: "#/components/parameters/stage"
        - $ref: "#/components/parameters/code"
        - $ref: "#/components/parameters/field"
        - $ref: "#/components/parameters/pipeline_hash"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - { name: order, in: query, schema: { type: string, enum: [newest, oldest], default: newest } }
        - { name: offset, in: query, schema: { type: integer, minimum: 0, default: 0 } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 200, default: 50 } }
      responses:
        "200":
          description: The page
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: { type: integer, description: How many the filters choose. }
                  errors: { type: array, items: { $ref: "#/components/schemas/BriefError" } }
                  damage: { $ref: "#/components/schemas/Damage" }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/errors/summary:
    get:
      operationId: summariseErrors
      summary: The stored error records by stage and cause
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/ids"
        - $ref: "#/components/parameters/stage"
        - $ref: "#/components/parameters/code"
        - $ref: "#/components/parameters/field"
        - $ref: "#/components/parameters/pipeline_hash"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
      responses:
        "200":
          description: The 100 largest groups, largest first
          content: { application/json: { schema: { $ref: "#/components/schemas/ErrorSummary" } } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/errors/replay:
    post:
      operationId: replayErrors
      summary: Sends the chosen records through the pipeline, and answers when that is done
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/ids"
        - $ref: "#/components/parameters/stage"
        - $ref: "#/components/parameters/code"
        - $ref: "#/components/parameters/field"
        - $ref: "#/components/parameters/pipeline_hash"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/dry_run"
        - $ref: "#/components/parameters/force"
        - $ref: "#/components/parameters/overwrite"
        - $ref: "#/components/parameters/skip_existing"
      responses:
        "200": { $ref: "#/components/responses/Replay" }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/errors/purge:
    post:
      operationId: purgeErrors
      summary: Takes the chosen records off the list for good
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/ids"
        - $ref: "#/components/parameters/stage"
        - $ref: "#/components/parameters/code"
        - $ref: "#/components/parameters/field"
        - $ref: "#/components/parameters/pipeline_hash"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - { name: all, in: query, description: Must be true if there is no filter., schema: { type: boolean } }
      responses:
        "200":
          description: How many were purged
          content:
            application/json:
              schema:
                type: object
                properties:
                  purged: { type: integer }
                  damage: { $ref: "#/components/schemas/Damage" }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/errors/{id}:
    get:
      operationId: getError
      summary: One stored error record, whole
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The record
          content: { application/json: { schema: { $ref: "#/components/schemas/ErrorRecord" } } }
        default: { $ref: "#/components/responses/Problem" }

  /pipelines/{name}/errors/{id}/replay:
    post:
      operationId: replayError
      summary: Replays one record, as it is or with an edit
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/dry_run"
        - $ref: "#/components/parameters/force"
        - $ref: "#/components/parameters/overwrite"
        - $ref: "#/components/parameters/skip_existing"
      requestBody:
        description: At most 8 MiB.
        content:
          application/json:
            schema:
              type: object
              maxProperties: 1
              additionalProperties: false
              properties:
                value: { $ref: "#/components/schemas/Bytes", description: In place of the original's value. }
                current: { type: object, description: In place of the value at the failing stage. }
      responses:
        "200": { $ref: "#/components/responses/Replay" }
        default: { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    name: { name: name, in: path, required: true, schema: { type: string } }
    id: { name: id, in: path, required: true, schema: { type: string } }
    ids: { name: id, in: query, explode: false, schema: { type: array, items: { type: string } } }
    stage: { name: stage, in: query, schema: { type: string } }
    code: { name: code, in: query, schema: { type: string } }
    field: { name: field, in: query, description: Empty for the records that name none., schema: { type: string } }
    pipeline_hash: { name: pipeline_hash, in: query, schema: { type: string } }
    since: { name: since, in: query, schema: { $ref: "#/components/schemas/Time" } }
    until: { name: until, in: query, description: Not included., schema: { $ref: "#/components/schemas/Time" } }
    dry_run:
      { name: dry_run, in: query, description: Write and resolve nothing., schema: { type: boolean } }
    force:
      name: force
      in: query
      description: Send records that are refused in doubt, as when they cannot be told from their delivered siblings.
      schema: { type: boolean }
    overwrite:
      name: overwrite
      in: query
      description: Replace the rows that a sink has with the same keys, even newer ones.
      schema: { type: boolean }
    skip_existing:
      name: skip_existing
      in: query
      description: Leave out the records whose keys a sink has, and send the others. Not with overwrite.
      schema: { type: boolean }

  responses:
    Pipeline:
      description: The pipeline as it is now
      content: { application/json: { schema: { $ref: "#/components/schemas/PipelineDetail" } } }
    Replay:
      description: How the replay ended, also if it failed on the way
      content: { application/json: { schema: { $ref: "#/components/schemas/ReplayReport" } } }
    Problem:
      description: A failure, with the HTTP status of its code
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }

  schemas:
    Time: { type: string, format: date-time }
    Status:
      type: string
      enum: [starting, running, recovering, draining, stopped, finished, degraded, failed]

    Failure:
      type: object
      description: Holds no secrets and no record's contents.
      properties:
        code: { type: string }
        message: { type: string, description: Fixed for the code. }
        fields:
          type: object
          description: Details, such as reason, server, file and line.
          additionalProperties: { type: string }
        remedy: { type: string }
        exit_code: { type: integer }
    OptionalFailure:
      oneOf: [{ $ref: "#/components/schemas/Failure" }, { type: "null" }]
    Problem:
      allOf:
        - $ref: "#/components/schemas/Failure"
        - type: object
          properties:
            type: { type: string }
            title: { type: string }
            status: { type: integer }
            detail: { type: string }

    Counts:
      type: object
      properties:
        read: { type: integer, description: Payloads. }
        written: { type: integer, description: Rows in all sinks. }
        filtered: { type: integer }
        skipped: { type: integer }
        errors: { type: integer }

    Overview:
      type: object
      properties:
        time: { $ref: "#/components/schemas/Time", description: "The server's clock, to count down by." }
        command: { type: string, enum: [serve, run] }
        pipelines: { type: array, items: { $ref: "#/components/schemas/Pipeline" } }
        invalid_files:
          type: array
          items:
            type: object
            properties:
              file: { type: string }
              pipeline: { type: [string, "null"], description: The one that an earlier version describes. }
              problems: { type: array, items: { $ref: "#/components/schemas/Failure" } }

    Pipeline:
      type: object
      properties:
        name: { type: string }
        file: { type: string }
        source: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        since: { $ref: "#/components/schemas/Time" }
        started: { type: [string, "null"], format: date-time, description: The latest run in this process. }
        stopped_by_user: { type: boolean }
        cause: { $ref: "#/components/schemas/OptionalFailure" }
        retry:
          type: [object, "null"]
          description: Set while recovering, once the quick retries are spent.
          properties:
            stage: { type: string }
            attempt: { type: integer }
            delay_seconds: { type: number }
            at: { $ref: "#/components/schemas/Time", description: In the past while the attempt is under way. }
        alert:
          type: [object, "null"]
          description: An error has ended a run, and the pipeline has not run since.
          properties:
            time: { $ref: "#/components/schemas/Time" }
            status: { $ref: "#/components/schemas/Status" }
            cause: { $ref: "#/components/schemas/Failure" }
        open_breakers: { type: integer, description: The replicas whose breaker is open. }
        counts: { $ref: "#/components/schemas/Counts", description: Of the latest run in this process. }
        rate:
          type: object
          description: Per second, over the last five.
          properties:
            read: { type: number }
            written: { type: number }
            errors: { type: number }
        trend: { type: array, items: { type: number }, description: Read in each of the last 60 seconds. }
        stored_errors:
          type: [integer, "null"]
          description: Listed error records, as of two seconds ago. Null unless they are in files that are indexed ahead, which `weir run` does from the first request on.
        lag:
          type: object
          properties:
            records: { type: [integer, "null"], description: "Left to read, if the source can tell." }
            watermark_age_seconds: { type: number }
        file_problems:
          type: array
          description: Why the file's present contents are not in use.
          items: { $ref: "#/components/schemas/Failure" }

    PipelineDetail:
      allOf:
        - $ref: "#/components/schemas/Pipeline"
        - type: object
          properties:
            time: { $ref: "#/components/schemas/Time" }
            stages: { type: array, items: { $ref: "#/components/schemas/Stage" } }
            error_destination:
              type: object
              properties:
                kind: { type: string, enum: [file, discard, sink] }
                shards: { type: array, items: { $ref: "#/components/schemas/Shard" } }

    Stage:
      type: object
      properties:
        name: { type: string }
        kind: { type: string, enum: [decode, step, route, sink], description: Sinks stand side by side. }
        description: { type: [string, "null"], description: "The format, a step's kind, or what a sink writes." }
        counts:
          type: object
          properties:
            in: { type: integer }
            passed: { type: integer }
            filtered: { type: integer }
            skipped: { type: integer }
            sent_to_error: { type: integer }
            emitted: { type: integer, description: What a fan-out made of the records that it passed. }
        shards:
          type: array
          description: Those of a sink that is connected.
          items: { $ref: "#/components/schemas/Shard" }

    Shard:
      type: object
      properties:
        shard: { type: integer }
        queued_batches: { type: integer }
        replicas:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              breaker: { type: string, enum: [closed, open] }

    Series:
      type: object
      description: Rates are per second. Lag is the worst of each step.
      properties:
        time: { type: array, items: { type: integer }, description: "The end of each step, in ms since 1970." }
        read: { type: array, items: { type: number } }
        written: { type: array, items: { type: number } }
        errors: { type: array, items: { type: number } }
        lag_records: { type: array, items: { type: [integer, "null"] } }
        watermark_age_seconds: { type: array, items: { type: number } }

    Run:
      type: object
      properties:
        started: { $ref: "#/components/schemas/Time" }
        ended: { type: [string, "null"], format: date-time }
        interrupted: { type: boolean, description: "It has no end and is not this process's, as after a crash." }
        status: { $ref: "#/components/schemas/Status" }
        cause: { $ref: "#/components/schemas/OptionalFailure" }
        counts: { $ref: "#/components/schemas/Counts" }
        changes:
          type: array
          description: Oldest first.
          items:
            type: object
            properties:
              time: { $ref: "#/components/schemas/Time" }
              status: { $ref: "#/components/schemas/Status" }
              cause: { $ref: "#/components/schemas/OptionalFailure" }
              counts: { $ref: "#/components/schemas/Counts" }

    Bytes:
      type: [object, "null"]
      description: Either text, for bytes that are plain UTF-8, or base64.
      additionalProperties: { type: string }

    ErrorRecord:
      type: object
      description: As it is stored. It holds the record's contents.
      properties:
        format_version: { type: integer }
        id: { type: string }
        payload_id: { type: string }
        pipeline: { type: string }
        pipeline_hash: { type: string }
        time: { $ref: "#/components/schemas/Time" }
        stage: { type: string }
        sink: { type: [string, "null"] }
        code: { type: string }
        explanation: { type: string }
        field: { type: [string, "null"], description: The path of the failing field. }
        position:
          type: object
          properties:
            stream: { type: string }
            part: { type: string }
            offset: { type: integer }
            line: { type: [integer, "null"] }
            timestamp: { type: [string, "null"], format: date-time }
        child: { type: integer }
        lineage:
          type: [object, "null"]
          description: Tells the record from the others of its payload.
          properties:
            path: { type: array, items: { type: integer } }
            fan_outs: { type: array, items: { type: string } }
        replays: { type: integer }
        headers: { $ref: "#/components/schemas/Headers" }
        original:
          type: [object, "null"]
          description: The payload as the source gave it.
          properties:
            value: { $ref: "#/components/schemas/Bytes" }
            key: { $ref: "#/components/schemas/Bytes" }
            format: { type: string }
            decoding: { type: object, additionalProperties: { type: string } }
            edit:
              type: [object, "null"]
              description: An edit of it that has failed again, which a replay sends in its place.
              properties:
                value: { $ref: "#/components/schemas/Bytes" }
                key: { $ref: "#/components/schemas/Bytes" }
                format: { type: string }
                decoding: { type: object, additionalProperties: { type: string } }
                headers: { $ref: "#/components/schemas/Headers" }
        current: { description: The value at the failing stage. }
        current_types: { description: "The types in current that JSON lacks, such as bytes and times." }
        current_edited: { type: boolean, description: "The current value stems from an edit, and a replay goes on from it." }
        key: { $ref: "#/components/schemas/Bytes", description: "The payload's key, if there is no original." }
        java_chain: { type: [boolean, "null"], description: Whether a program has run the pipeline with a Java chain. }

    Headers:
      type: array
      items:
        type: object
        properties:
          name: { type: string }
          value: { $ref: "#/components/schemas/Bytes" }

    Damage:
      type: object
      description: The stored lines that cannot be read. They are passed over and kept.
      properties:
        count: { type: integer }
        places: { type: array, items: { type: string }, description: "The first ten, each with its file and line." }

    BriefError:
      allOf:
        - $ref: "#/components/schemas/ErrorRecord"
        - type: object
          properties:
            truncated:
              type: boolean
              description: "Over 16 KiB: it has the start of its original, and no headers or current value."

    ErrorSummary:
      type: object
      properties:
        total: { type: integer }
        groups:
          type: array
          items:
            type: object
            properties:
              stage: { type: string }
              code: { type: string }
              field: { type: [string, "null"] }
              count: { type: integer }
              first: { $ref: "#/components/schemas/Time" }
              last: { $ref: "#/components/schemas/Time" }
              example: { $ref: "#/components/schemas/BriefError" }
        damage: { $ref: "#/components/schemas/Damage" }

    ReplayReport:
      type: object
      properties:
        dry_run: { type: boolean }
        chosen: { type: integer }
        resolved: { type: integer, description: "They have left the list: those delivered and those filtered." }
        delivered: { type: integer, description: A sink has written a row of each. }
        filtered: { type: integer, description: "A filter, a sink's condition or the policy skip has dropped them." }
        failed_again: { type: integer, description: "They stay, with a new cause." }
        left: { type: integer, description: They stay as they were. }
        written: { type: integer, description: Rows in all sinks. }
        existing: { type: integer, description: "The records for whose keys a sink may have a row. 0 with overwrite, which does not look." }
        causes:
          type: array
          description: Why records have failed again, the largest group first.
          items:
            type: object
            properties:
              stage: { type: string }
              code: { type: string }
              field: { type: [string, "null"] }
              count: { type: integer }
              example_id: { type: string }
              explanation: { type: string, description: "That of the example, which it may quote." }
        warnings: { type: array, items: { type: string } }
        may_overwrite: { type: boolean, description: "A sink may have a row with a record's key, so writing needs overwrite or skip_existing." }
        failure: { $ref: "#/components/schemas/OptionalFailure" }
        damage: { $ref: "#/components/schemas/Damage" }

    Preview:
      type: object
      properties:
        stages:
          type: array
          items:
            type: object
            properties:
              stage: { type: string }
              records: { type: array, items: { type: object }, description: What came out. }
              filtered: { type: array, items: { type: object } }
              failed:
                type: array
                items:
                  type: object
                  properties:
                    code: { type: string }
                    explanation: { type: string }
                    line: { type: [integer, "null"] }
                    record: { type: [object, "null"] }
              unseen_fields:
                type: array
                description: The fields that the step looked for, and that no record had.
                items:
                  type: object
                  properties:
                    stage: { type: string }
                    field: { type: string }
                    nearest: { type: [string, "null"] }
        failure: { $ref: "#/components/schemas/OptionalFailure", description: What cut the preview short. }
