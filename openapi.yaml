openapi: 3.1.0
info:
  title: patchface
  summary: Face identification that holds up under masks, sunglasses and bad light
  version: 0.2.0
paths:
  /identify:
    post:
      tags:
      - faces
      summary: Identify
      description: Who each face is. `subject` is null for a stranger.
      operationId: identify
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: threshold
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1
            minimum: 0
          - type: 'null'
          description: The least confidence to accept; else the model's
          title: Threshold
        description: The least confidence to accept; else the model's
      - name: top_k
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          description: Candidates for each face
          default: 5
          title: Top K
        description: Candidates for each face
      - name: patches
        in: query
        required: false
        schema:
          type: boolean
          description: Whether to list each patch's weights
          default: true
          title: Patches
        description: Whether to list each patch's weights
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Identification'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: string
                  format: binary
              required:
              - image
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                places:
                  default: []
                  description: Faces' `transform`s from an earlier answer, to identify without a detector
                  items:
                    items:
                      items:
                        maximum: 1000000.0
                        minimum: -1000000.0
                        type: number
                      maxItems: 3
                      minItems: 3
                      type: array
                    maxItems: 2
                    minItems: 2
                    type: array
                  title: Places
                  type: array
                threshold:
                  anyOf:
                  - maximum: 1
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: The least confidence to accept; else the model's
                  title: Threshold
                top_k:
                  default: 5
                  description: Candidates for each face
                  minimum: 1
                  title: Top K
                  type: integer
                patches:
                  default: true
                  description: Whether to list each patch's weights
                  title: Patches
                  type: boolean
              title: IdentifyBody
              type: object
            example:
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - identify
  /identify/batch:
    post:
      tags:
      - faces
      summary: Identify Batch
      description: Identify several images or vectors at once, on all cores.
      operationId: identify_batch
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: threshold
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1
            minimum: 0
          - type: 'null'
          description: The least confidence to accept; else the model's
          title: Threshold
        description: The least confidence to accept; else the model's
      - name: top_k
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          description: Candidates for each face
          default: 5
          title: Top K
        description: Candidates for each face
      - name: patches
        in: query
        required: false
        schema:
          type: boolean
          description: Whether to list each patch's weights
          default: true
          title: Patches
        description: Whether to list each patch's weights
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchIdentification'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: array
                  items:
                    type: string
                    format: binary
              required:
              - image
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                images:
                  default: []
                  description: In base64, bare or as a data URI
                  items:
                    type: string
                  title: Images
                  type: array
                vectors:
                  default: []
                  items:
                    items:
                      type: number
                    type: array
                  title: Vectors
                  type: array
                threshold:
                  anyOf:
                  - maximum: 1
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: The least confidence to accept; else the model's
                  title: Threshold
                top_k:
                  default: 5
                  description: Candidates for each face
                  minimum: 1
                  title: Top K
                  type: integer
                patches:
                  default: true
                  description: Whether to list each patch's weights
                  title: Patches
                  type: boolean
              title: BatchBody
              type: object
            example:
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - identify
  /enroll:
    post:
      tags:
      - faces
      summary: Enroll
      description: 'Add samples of a person, all or none. They count in the very next identification.


        A photo is refused if its face is unrecognisable, is another enrolled person''s, or is surely
        not

        this person''s.'
      operationId: enroll
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The person's name. Required, in the body or the query
          title: Subject
        description: The person's name. Required, in the body or the query
      - name: face
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^(largest|center|[0-9]{1,6})$
          - type: 'null'
          description: 'Which of several faces: largest, center, or an index from 0, largest first'
          title: Face
        description: 'Which of several faces: largest, center, or an index from 0, largest first'
      - name: force
        in: query
        required: false
        schema:
          type: boolean
          description: Pass poor_quality and already_enrolled, and for an admin different_person
          default: false
          title: Force
        description: Pass poor_quality and already_enrolled, and for an admin different_person
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Answer or refuse as ever, but store nothing
          default: false
          title: Dry Run
        description: Answer or refuse as ever, but store nothing
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Enrolment'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: array
                  items:
                    type: string
                    format: binary
                subject:
                  type: string
                  description: The person's name
                  example: ''
              required:
              - image
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                images:
                  default: []
                  description: In base64, bare or as a data URI
                  items:
                    type: string
                  title: Images
                  type: array
                vectors:
                  default: []
                  items:
                    items:
                      type: number
                    type: array
                  title: Vectors
                  type: array
                subject:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The person's name. Required, in the body or the query
                  title: Subject
                face:
                  anyOf:
                  - pattern: ^(largest|center|[0-9]{1,6})$
                    type: string
                  - type: 'null'
                  description: 'Which of several faces: largest, center, or an index from 0, largest first'
                  title: Face
                force:
                  default: false
                  description: Pass poor_quality and already_enrolled, and for an admin different_person
                  title: Force
                  type: boolean
                dry_run:
                  default: false
                  description: Answer or refuse as ever, but store nothing
                  title: Dry Run
                  type: boolean
              title: EnrolBody
              type: object
            example:
              subject: ada
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - enroll
  /verify:
    post:
      tags:
      - faces
      summary: Verify
      description: Whether the largest face is the named person's.
      operationId: verify
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: threshold
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1
            minimum: 0
          - type: 'null'
          description: The least confidence to accept; else the model's
          title: Threshold
        description: The least confidence to accept; else the model's
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The person's name. Required, in the body or the query
          title: Subject
        description: The person's name. Required, in the body or the query
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verification'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: string
                  format: binary
                subject:
                  type: string
                  description: The person's name
                  example: ''
              required:
              - image
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                threshold:
                  anyOf:
                  - maximum: 1
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: The least confidence to accept; else the model's
                  title: Threshold
                subject:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The person's name. Required, in the body or the query
                  title: Subject
              title: VerifyBody
              type: object
            example:
              subject: ada
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - identify
  /explain:
    post:
      tags:
      - faces
      summary: Explain
      description: The image, with each patch's weight drawn on each face.
      operationId: explain
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: threshold
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1
            minimum: 0
          - type: 'null'
          description: The least confidence to accept; else the model's
          title: Threshold
        description: The least confidence to accept; else the model's
      responses:
        '200':
          description: Successful Response
          content:
            image/png:
              schema:
                type: string
                format: binary
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: string
                  format: binary
              required:
              - image
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                threshold:
                  anyOf:
                  - maximum: 1
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: The least confidence to accept; else the model's
                  title: Threshold
              title: ExplainBody
              type: object
            example:
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - identify
  /detect:
    post:
      tags:
      - faces
      summary: Detect
      description: Where the faces of a photo are, and how good each is. Nothing is stored.
      operationId: detect
      parameters:
      - name: embedding
        in: query
        required: false
        schema:
          type: boolean
          description: Whether to give each face's vector
          default: false
          title: Embedding
        description: Whether to give each face's vector
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Detection'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: string
                  format: binary
              required:
              - image
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                embedding:
                  default: false
                  description: Whether to give each face's vector
                  title: Embedding
                  type: boolean
              title: DetectBody
              type: object
            example:
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - identify
  /compare:
    post:
      tags:
      - faces
      summary: Compare
      description: Whether two photos show the same person. Nothing is stored.
      operationId: compare
      parameters:
      - name: face
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^(largest|center|[0-9]{1,6})$
          - type: 'null'
          description: 'Which face of each image: largest (the default), center, or an index from 0'
          title: Face
        description: 'Which face of each image: largest (the default), center, or an index from 0'
      - name: threshold
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1
            minimum: 0
          - type: 'null'
          description: The least confidence to accept; else 0.5
          title: Threshold
        description: The least confidence to accept; else 0.5
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: array
                  items:
                    type: string
                    format: binary
              required:
              - image
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                images:
                  default: []
                  description: In base64, bare or as a data URI
                  items:
                    type: string
                  title: Images
                  type: array
                vectors:
                  default: []
                  items:
                    items:
                      type: number
                    type: array
                  title: Vectors
                  type: array
                face:
                  anyOf:
                  - pattern: ^(largest|center|[0-9]{1,6})$
                    type: string
                  - type: 'null'
                  description: 'Which face of each image: largest (the default), center, or an index from
                    0'
                  title: Face
                threshold:
                  anyOf:
                  - maximum: 1
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: The least confidence to accept; else 0.5
                  title: Threshold
              title: CompareBody
              type: object
            example:
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - identify
  /identify/sequence:
    post:
      tags:
      - faces
      summary: Identify Sequence
      description: Follow each face through frames in order, or one `video`, and answer once for each.
      operationId: identify_sequence
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: threshold
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1
            minimum: 0
          - type: 'null'
          description: The least confidence to accept; else the model's
          title: Threshold
        description: The least confidence to accept; else the model's
      - name: top_k
        in: query
        required: false
        schema:
          type: integer
          minimum: 1
          description: Candidates for each face
          default: 5
          title: Top K
        description: Candidates for each face
      - name: patches
        in: query
        required: false
        schema:
          type: boolean
          description: Whether to list each patch's weights
          default: true
          title: Patches
        description: Whether to list each patch's weights
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SequenceIdentification'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image:
                  type: array
                  items:
                    type: string
                    format: binary
                video:
                  type: string
                  format: binary
          application/json:
            schema:
              additionalProperties: false
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: In base64, bare or as a data URI
                  title: Image
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
                images:
                  default: []
                  description: In base64, bare or as a data URI
                  items:
                    type: string
                  title: Images
                  type: array
                vectors:
                  default: []
                  items:
                    items:
                      type: number
                    type: array
                  title: Vectors
                  type: array
                video:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: A clip, in place of frames. In base64, bare or as a data URI
                  title: Video
                threshold:
                  anyOf:
                  - maximum: 1
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: The least confidence to accept; else the model's
                  title: Threshold
                top_k:
                  default: 5
                  description: Candidates for each face
                  minimum: 1
                  title: Top K
                  type: integer
                patches:
                  default: true
                  description: Whether to list each patch's weights
                  title: Patches
                  type: boolean
              title: SequenceBody
              type: object
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - identify
  /preview:
    post:
      tags:
      - faces
      summary: Preview
      description: 'The image upright, as a JPEG of up to 2,048 pixels a side, to draw an answer''s boxes
        on.


        Browsers cannot read every format, and do not turn every one upright. Nothing is stored.'
      operationId: preview
      requestBody:
        description: Each option of the query but `gallery` may be a field of the body instead.
        content:
          multipart/form-data:
            schema:
              properties:
                image:
                  type: string
                  format: binary
              type: object
              required:
              - image
          application/json:
            schema:
              properties:
                image:
                  anyOf:
                  - type: string
                  - type: 'null'
                  title: Image
                  description: In base64, bare or as a data URI
                vector:
                  anyOf:
                  - items:
                      type: number
                    type: array
                  - type: 'null'
                  title: Vector
              additionalProperties: false
              type: object
              title: OneProbe
            example:
              vector:
              - 0.2
              - 0.7
              - 0.1
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: Successful Response
          headers:
            X-Upright-Width:
              description: Of the upright upload, in pixels
              schema:
                type: integer
            X-Upright-Height:
              description: Of the upright upload, in pixels
              schema:
                type: integer
          content:
            image/jpeg:
              schema:
                type: string
                format: binary
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /train:
    post:
      tags:
      - training
      summary: Train
      description: Train a model in the background. It becomes active, and any pin is lifted.
      operationId: train
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: wait
        in: query
        required: false
        schema:
          type: boolean
          description: Answer when the job has ended
          default: false
          title: Wait
        description: Answer when the job has ended
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/TrainRequest'
              - type: 'null'
              title: Body
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: Finished
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
      security:
      - key:
        - admin
  /jobs:
    get:
      tags:
      - training
      summary: List Jobs
      operationId: list_jobs
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 50
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobList'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /jobs/{id}:
    get:
      tags:
      - training
      summary: Get Job
      operationId: get_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /jobs/{id}/cancel:
    post:
      tags:
      - training
      summary: Cancel Job
      description: The job publishes no model from the moment that this returns.
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /subjects:
    get:
      tags:
      - people
      summary: List Subjects
      operationId: list_subjects
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
          default: 0
          title: Offset
      - name: limit
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 2147483647
            minimum: 1
          - type: 'null'
          description: By default, all
          title: Limit
        description: By default, all
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubjectList'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - enroll
  /subjects/{name}:
    get:
      tags:
      - people
      summary: Get Subject
      operationId: get_subject
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          description: Percent-encoded
          examples:
          - ada
          title: Name
        description: Percent-encoded
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Subject'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - enroll
    patch:
      tags:
      - people
      summary: Rename Subject
      description: Rename a person, or merge them into another.
      operationId: rename_subject
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          description: Percent-encoded
          examples:
          - ada
          title: Name
        description: Percent-encoded
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RenameRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Subject'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
    delete:
      tags:
      - people
      summary: Delete Subject
      description: Erase a person. They are never matched again, by any of the gallery's models.
      operationId: delete_subject
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          description: Percent-encoded
          examples:
          - ada
          title: Name
        description: Percent-encoded
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '204':
          description: Successful Response
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /samples:
    get:
      tags:
      - people
      summary: List Samples
      operationId: list_samples
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
          default: 0
          title: Offset
      - name: limit
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 2147483647
            minimum: 1
          - type: 'null'
          description: By default, all
          title: Limit
        description: By default, all
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
      - name: doubtful
        in: query
        required: false
        schema:
          type: boolean
          description: Only those that were doubted at sign-up
          default: false
          title: Doubtful
        description: Only those that were doubted at sign-up
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SampleList'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - enroll
  /samples/{id}:
    get:
      tags:
      - people
      summary: Get Sample
      operationId: get_sample
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - enroll
    patch:
      tags:
      - people
      summary: Move Sample
      description: Move a sample to another person, or confirm a doubtful one by naming its own.
      operationId: move_sample
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
    delete:
      tags:
      - people
      summary: Delete Sample
      description: Erase a sample. A person goes with their last one.
      operationId: delete_sample
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '204':
          description: Successful Response
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /samples/{id}/image:
    get:
      tags:
      - people
      summary: Get Sample Image
      description: The face as it is stored.
      operationId: get_sample_image
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '200':
          description: Successful Response
          content:
            image/png:
              schema:
                type: string
                format: binary
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /galleries:
    get:
      tags:
      - galleries
      summary: List Galleries
      description: A key that is tied to a gallery sees only that one.
      operationId: list_galleries
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GalleryList'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /galleries/{name}:
    put:
      tags:
      - galleries
      summary: Put Gallery
      description: Create a gallery, or change the input of an empty one.
      operationId: put_gallery
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          examples:
          - default
          title: Name
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/GalleryRequest'
              - type: 'null'
              title: Body
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Gallery'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Gallery'
      security:
      - key:
        - admin
    get:
      tags:
      - galleries
      summary: Get Gallery
      operationId: get_gallery
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          examples:
          - default
          title: Name
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Gallery'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
    delete:
      tags:
      - galleries
      summary: Delete Gallery
      description: Erase the gallery with its people, models and keys. `default` stays, empty, with its
        keys.
      operationId: delete_gallery
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          examples:
          - default
          title: Name
      responses:
        '204':
          description: Successful Response
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /models:
    get:
      tags:
      - models
      summary: List Models
      operationId: list_models
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelList'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
    post:
      tags:
      - models
      summary: Import Model
      description: Serve a model that was trained offline. The gallery must be empty, and turns read-only.
      operationId: import_model
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelVersion'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      security:
      - key:
        - admin
  /models/{id}:
    get:
      tags:
      - models
      summary: Get Model
      operationId: get_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelVersion'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
    delete:
      tags:
      - models
      summary: Delete Model
      description: Delete a model that is not active, or an imported one.
      operationId: delete_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '204':
          description: Successful Response
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /models/{id}/file:
    get:
      tags:
      - models
      summary: Export Model
      description: The artifact, with the people as they were when it was trained.
      operationId: export_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /models/{id}/activate:
    post:
      tags:
      - models
      summary: Activate Model
      description: Roll back or forward. Whichever model is active serves today's people.
      operationId: activate_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      - name: gallery
        in: query
        required: false
        schema:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          default: default
          title: Gallery
      - name: pin
        in: query
        required: false
        schema:
          type: boolean
          description: Keep automatic training from replacing it
          default: true
          title: Pin
        description: Keep automatic training from replacing it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelVersion'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /key:
    get:
      tags:
      - keys
      summary: Get Own Key
      description: The name, scopes and gallery of the key that asks.
      operationId: get_own_key
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnKey'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
  /keys:
    get:
      tags:
      - keys
      summary: List Keys
      operationId: list_keys
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KeyList'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
    post:
      tags:
      - keys
      summary: Create Key
      description: Once there is a key, every request needs one. The first must be an untied admin key.
      operationId: create_key
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /keys/{id}:
    delete:
      tags:
      - keys
      summary: Revoke Key
      description: The key stops working here at once, and on every replica within 2 s.
      operationId: revoke_key
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          title: Id
      responses:
        '204':
          description: Successful Response
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key:
        - admin
  /health:
    get:
      tags:
      - status
      summary: Health
      description: The process is alive. This waits on nothing.
      operationId: health
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /ready:
    get:
      tags:
      - status
      summary: Ready
      description: The models are loaded, and the database answers.
      operationId: ready
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readiness'
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /metrics:
    get:
      tags:
      - status
      summary: Metrics
      description: For Prometheus.
      operationId: metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        4XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: Problem details
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - key: []
components:
  schemas:
    ApiKey:
      properties:
        id:
          type: string
          title: Id
        name:
          type: string
          title: Name
        scopes:
          items:
            type: string
            enum:
            - identify
            - enroll
            - admin
          type: array
          title: Scopes
        gallery:
          anyOf:
          - type: string
          - type: 'null'
          title: Gallery
        created_at:
          type: string
          format: date-time
          title: Created At
      type: object
      required:
      - id
      - name
      - scopes
      - gallery
      - created_at
      title: ApiKey
    BatchIdentification:
      properties:
        model:
          type: string
          title: Model
          description: The model's id, or `draft` before the first training
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Present while the weights are absent
        results:
          items:
            $ref: '#/components/schemas/BatchResult'
          type: array
          title: Results
          description: One for each image, in the order sent
      type: object
      required:
      - model
      - results
      title: BatchIdentification
    BatchResult:
      properties:
        faces:
          items:
            $ref: '#/components/schemas/Face'
          type: array
          title: Faces
        error:
          anyOf:
          - $ref: '#/components/schemas/Fault'
          - type: 'null'
          description: Why this one could not be read
      type: object
      required:
      - faces
      title: BatchResult
    Box:
      properties:
        x:
          type: integer
          title: X
        y:
          type: integer
          title: Y
        width:
          type: integer
          title: Width
        height:
          type: integer
          title: Height
      type: object
      required:
      - x
      - y
      - width
      - height
      title: Box
      description: In pixels of the upright upload.
    Candidate:
      properties:
        subject:
          type: string
          title: Subject
          examples:
          - ada
        score:
          type: number
          title: Score
          description: The method's own score, which ranks
          examples:
          - 0.93
        confidence:
          type: number
          title: Confidence
          examples:
          - 0.99
      type: object
      required:
      - subject
      - score
      - confidence
      title: Candidate
    Comparison:
      properties:
        same:
          type: boolean
          title: Same
        confidence:
          type: number
          title: Confidence
          description: 0 to 1; `same` is decided on it
          examples:
          - 0.99
        threshold:
          type: number
          title: Threshold
          examples:
          - 0.5
        faces:
          items:
            $ref: '#/components/schemas/DetectedFace'
          type: array
          title: Faces
          description: The two that were compared, in the order sent
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Present while the weights are absent
      type: object
      required:
      - same
      - confidence
      - threshold
      - faces
      title: Comparison
    Confusion:
      properties:
        subjects:
          items:
            type: string
          type: array
          title: Subjects
        samples:
          type: integer
          title: Samples
      type: object
      required:
      - subjects
      - samples
      title: Confusion
      description: Two people who would be named as each other, were either one a stranger.
    DetectedFace:
      properties:
        box:
          $ref: '#/components/schemas/Box'
        probability:
          type: number
          title: Probability
          description: The detector's, that this is a face
        landmarks:
          items:
            items:
              type: number
            type: array
          type: array
          title: Landmarks
          description: x and y of the eyes, the nose's tip and the mouth's corners, in pixels
          examples:
          - - - 112.4
              - 116.0
            - - 152.9
              - 115.2
            - - 133.0
              - 139.7
            - - 116.2
              - 160.3
            - - 150.1
              - 159.8
        quality:
          $ref: '#/components/schemas/Quality'
        embedding:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          title: Embedding
          description: A unit vector, if it was asked for
      type: object
      required:
      - box
      - probability
      - landmarks
      - quality
      title: DetectedFace
    Detection:
      properties:
        faces:
          items:
            $ref: '#/components/schemas/DetectedFace'
          type: array
          title: Faces
          description: Largest first; empty when the photo shows none
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Present while the weights are absent
      type: object
      required:
      - faces
      title: Detection
    EnrolledSample:
      properties:
        id:
          type: string
          title: Id
        subject:
          type: string
          title: Subject
          examples:
          - ada
        sha256:
          type: string
          title: Sha256
          description: Of the file as uploaded, or of a vector as float32
        box:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
          description: Where the face was, in a photo gallery
        created_at:
          type: string
          format: date-time
          title: Created At
        added_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Added By
          description: The id of the key that enrolled it
        doubtful:
          type: boolean
          title: Doubtful
          description: It may show somebody else
          default: false
        created:
          type: boolean
          title: Created
          description: False when this person already had the image
        quality:
          anyOf:
          - $ref: '#/components/schemas/Quality'
          - type: 'null'
          description: In a photo gallery
        warnings:
          items:
            $ref: '#/components/schemas/Fault'
          type: array
          title: Warnings
          description: What to look into, or what was forced
          default: []
      type: object
      required:
      - id
      - subject
      - sha256
      - box
      - created_at
      - created
      title: EnrolledSample
    Enrolment:
      properties:
        subject:
          type: string
          title: Subject
          examples:
          - ada
        samples:
          items:
            $ref: '#/components/schemas/EnrolledSample'
          type: array
          title: Samples
          description: One for each image, in the order sent
        warnings:
          items:
            $ref: '#/components/schemas/Fault'
          type: array
          title: Warnings
          description: All the samples', each naming its image
          default: []
        dry_run:
          type: boolean
          title: Dry Run
          description: If so, no new sample's id is of any use
          default: false
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Present while the weights are absent
      type: object
      required:
      - subject
      - samples
      title: Enrolment
    Face:
      properties:
        box:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
          description: Null for a vector
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: Null for a stranger
          examples:
          - ada
        confidence:
          type: number
          title: Confidence
          description: 0 to 1; acceptance is decided on it
          examples:
          - 0.99
        threshold:
          type: number
          title: Threshold
          examples:
          - 0.5
        candidates:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Candidates
        quality:
          anyOf:
          - $ref: '#/components/schemas/Quality'
          - type: 'null'
          description: Null for a vector
        occlusion:
          anyOf:
          - type: number
          - type: 'null'
          title: Occlusion
          description: Covered share of the face, if the method can tell
        embedding_weight:
          type: number
          title: Embedding Weight
          description: The deep embedding's share of this decision
        converged:
          type: boolean
          title: Converged
          description: False when an iterative solver stopped at its limit
        transform:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          title: Transform
          description: '2x3: from fractions of the aligned face to pixels of the upright upload'
          examples:
          - - - 88.0
              - -3.1
              - 91.2
            - - 3.1
              - 118.0
              - 70.5
        patches:
          items:
            $ref: '#/components/schemas/Patch'
          type: array
          title: Patches
      type: object
      required:
      - box
      - subject
      - confidence
      - threshold
      - candidates
      - quality
      - occlusion
      - embedding_weight
      - converged
      - transform
      - patches
      title: Face
    Fault:
      properties:
        code:
          type: string
          title: Code
          description: Stable, for programs
          examples:
          - no_face
        detail:
          type: string
          title: Detail
          description: The cause and the cure
      type: object
      required:
      - code
      - detail
      title: Fault
    Gallery:
      properties:
        name:
          type: string
          title: Name
          examples:
          - default
        input:
          type: string
          enum:
          - photo
          - crop
          - vector
          title: Input
        people:
          type: integer
          title: People
        samples:
          type: integer
          title: Samples
        revision:
          type: integer
          title: Revision
          description: Raised by every change to the people or their samples
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: The active model; null until the first training
        pinned:
          type: boolean
          title: Pinned
          description: Automatic training leaves a pinned model active
        read_only:
          type: boolean
          title: Read Only
          description: It serves an imported model, which has no samples
        erasing:
          type: boolean
          title: Erasing
          description: Deleted data is still being removed from the disk
        problem:
          anyOf:
          - $ref: '#/components/schemas/Fault'
          - type: 'null'
          description: Why it cannot answer, or why a draft answers in its model's place
      type: object
      required:
      - name
      - input
      - people
      - samples
      - revision
      - model
      - pinned
      - read_only
      - erasing
      title: Gallery
    GalleryList:
      properties:
        galleries:
          items:
            $ref: '#/components/schemas/Gallery'
          type: array
          title: Galleries
      type: object
      required:
      - galleries
      title: GalleryList
    GalleryRequest:
      properties:
        input:
          type: string
          enum:
          - photo
          - crop
          - vector
          title: Input
          description: 'photo: faces are found and aligned. crop: the image is the aligned face. vector:
            any features.'
          default: photo
          examples:
          - crop
      additionalProperties: false
      type: object
      title: GalleryRequest
    Health:
      properties:
        status:
          type: string
          const: ok
          title: Status
          default: ok
        version:
          type: string
          title: Version
        detector:
          type: string
          title: Detector
        embedding:
          anyOf:
          - type: string
          - type: 'null'
          title: Embedding
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Says how to get the weights, while they are absent
      type: object
      required:
      - version
      - detector
      - embedding
      - notice
      title: Health
    Identification:
      properties:
        model:
          type: string
          title: Model
          description: The model's id, or `draft` before the first training
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Present while the weights are absent
        faces:
          items:
            $ref: '#/components/schemas/Face'
          type: array
          title: Faces
          description: Largest first; empty when a photo shows none
      type: object
      required:
      - model
      - faces
      title: Identification
    Job:
      properties:
        id:
          type: string
          title: Id
        gallery:
          type: string
          title: Gallery
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        reason:
          type: string
          enum:
          - requested
          - changes
          - erasure
          - weights
          - upgrade
          - repair
          title: Reason
          description: All but `requested` start by themselves
        method:
          type: string
          title: Method
        params:
          additionalProperties: true
          type: object
          title: Params
        progress:
          type: number
          title: Progress
          description: 0 to 1
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: The new model's id, once it has succeeded
        error:
          anyOf:
          - $ref: '#/components/schemas/Fault'
          - type: 'null'
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          description: What to look into, once it has succeeded
          default: []
        created_at:
          type: string
          format: date-time
          title: Created At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
      type: object
      required:
      - id
      - gallery
      - status
      - reason
      - method
      - params
      - progress
      - model
      - error
      - created_at
      - finished_at
      title: Job
    JobList:
      properties:
        jobs:
          items:
            $ref: '#/components/schemas/Job'
          type: array
          title: Jobs
          description: Newest first
      type: object
      required:
      - jobs
      title: JobList
    KeyList:
      properties:
        keys:
          items:
            $ref: '#/components/schemas/ApiKey'
          type: array
          title: Keys
      type: object
      required:
      - keys
      title: KeyList
    KeyRequest:
      properties:
        name:
          type: string
          maxLength: 256
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Name
          description: What it is for
          examples:
          - front door
        scopes:
          items:
            type: string
            enum:
            - identify
            - enroll
            - admin
          type: array
          minItems: 1
          title: Scopes
          description: admin includes the others
        gallery:
          anyOf:
          - type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
          - type: 'null'
          title: Gallery
          description: The only gallery that it works on
      additionalProperties: false
      type: object
      required:
      - name
      - scopes
      title: KeyRequest
      examples:
      - name: me
        scopes:
        - admin
    ModelList:
      properties:
        models:
          items:
            $ref: '#/components/schemas/ModelVersion'
          type: array
          title: Models
          description: Newest first
      type: object
      required:
      - models
      title: ModelList
    ModelVersion:
      properties:
        id:
          type: string
          title: Id
        method:
          type: string
          title: Method
        params:
          additionalProperties: true
          type: object
          title: Params
        asked_params:
          additionalProperties: true
          type: object
          title: Asked Params
          description: Those that its training was given. The rest were defaults
          default: {}
        input:
          type: string
          enum:
          - photo
          - crop
          - vector
          title: Input
        active:
          type: boolean
          title: Active
        pinned:
          type: boolean
          title: Pinned
        imported:
          type: boolean
          title: Imported
        revision:
          type: integer
          title: Revision
          description: The gallery's revision that it was built from
        detector:
          anyOf:
          - type: string
          - type: 'null'
          title: Detector
        embedding:
          anyOf:
          - type: string
          - type: 'null'
          title: Embedding
        size_bytes:
          type: integer
          title: Size Bytes
        created_at:
          type: string
          format: date-time
          title: Created At
        report:
          $ref: '#/components/schemas/Report'
      type: object
      required:
      - id
      - method
      - params
      - input
      - active
      - pinned
      - imported
      - revision
      - detector
      - embedding
      - size_bytes
      - created_at
      - report
      title: ModelVersion
    MoveRequest:
      properties:
        subject:
          type: string
          title: Subject
          description: Whose it is. A new name makes a person
          examples:
          - bo
      additionalProperties: false
      type: object
      required:
      - subject
      title: MoveRequest
    NewKey:
      properties:
        id:
          type: string
          title: Id
        name:
          type: string
          title: Name
        scopes:
          items:
            type: string
            enum:
            - identify
            - enroll
            - admin
          type: array
          title: Scopes
        gallery:
          anyOf:
          - type: string
          - type: 'null'
          title: Gallery
        created_at:
          type: string
          format: date-time
          title: Created At
        key:
          type: string
          title: Key
          description: Shown only this once
      type: object
      required:
      - id
      - name
      - scopes
      - gallery
      - created_at
      - key
      title: NewKey
    OwnKey:
      properties:
        key:
          anyOf:
          - $ref: '#/components/schemas/ApiKey'
          - type: 'null'
          description: Null while the service needs no keys
      type: object
      required:
      - key
      title: OwnKey
    Patch:
      properties:
        x:
          type: number
          title: X
        y:
          type: number
          title: Y
        width:
          type: number
          title: Width
        height:
          type: number
          title: Height
        alpha:
          type: number
          title: Alpha
          description: The learned weight
        gfc:
          type: number
          title: Gfc
          description: Generic Face Confidence for this probe, 0 to 1
        weight:
          type: number
          title: Weight
          description: Share of this decision
      type: object
      required:
      - x
      - y
      - width
      - height
      - alpha
      - gfc
      - weight
      title: Patch
      description: In fractions of the aligned face.
    Quality:
      properties:
        score:
          type: number
          title: Score
          description: '0 to 1: how likely such a face is to be recognised'
          examples:
          - 0.83
        problems:
          items:
            type: string
            enum:
            - blurred
            - small
            - dark
            - turned
            - covered
          type: array
          title: Problems
          examples:
          - - turned
      type: object
      required:
      - score
      - problems
      title: Quality
    Readiness:
      properties:
        status:
          type: string
          const: ready
          title: Status
          default: ready
      type: object
      title: Readiness
    RenameRequest:
      properties:
        name:
          type: string
          title: Name
          examples:
          - Ada Lovelace
        merge:
          type: boolean
          title: Merge
          description: If the name is taken, join that person
          default: false
      additionalProperties: false
      type: object
      required:
      - name
      title: RenameRequest
    Report:
      properties:
        people:
          type: integer
          title: People
        samples:
          type: integer
          title: Samples
        threshold:
          type: number
          title: Threshold
        expected_fpir:
          type: number
          title: Expected Fpir
          description: Share of strangers who will be named
        left_out_samples:
          anyOf:
          - type: integer
          - type: 'null'
          title: Left Out Samples
          description: What the next two rest on. Under 20, they are null
        expected_fnir:
          anyOf:
          - type: number
          - type: 'null'
          title: Expected Fnir
          description: Share of known faces that will not be
        left_out_accuracy:
          anyOf:
          - type: number
          - type: 'null'
          title: Left Out Accuracy
          description: Rank-1 on left-out gallery samples
        confused:
          items:
            $ref: '#/components/schemas/Confusion'
          type: array
          title: Confused
        suspects:
          items:
            $ref: '#/components/schemas/Suspect'
          type: array
          title: Suspects
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          default: []
        details:
          additionalProperties: true
          type: object
          title: Details
          description: The method's own figures
      type: object
      required:
      - people
      - samples
      - threshold
      - expected_fpir
      - expected_fnir
      - left_out_accuracy
      - confused
      - suspects
      - details
      title: Report
    Sample:
      properties:
        id:
          type: string
          title: Id
        subject:
          type: string
          title: Subject
          examples:
          - ada
        sha256:
          type: string
          title: Sha256
          description: Of the file as uploaded, or of a vector as float32
        box:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
          description: Where the face was, in a photo gallery
        created_at:
          type: string
          format: date-time
          title: Created At
        added_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Added By
          description: The id of the key that enrolled it
        doubtful:
          type: boolean
          title: Doubtful
          description: It may show somebody else
          default: false
      type: object
      required:
      - id
      - subject
      - sha256
      - box
      - created_at
      title: Sample
    SampleList:
      properties:
        samples:
          items:
            $ref: '#/components/schemas/Sample'
          type: array
          title: Samples
        total:
          type: integer
          title: Total
      type: object
      required:
      - samples
      - total
      title: SampleList
    SequenceIdentification:
      properties:
        model:
          type: string
          title: Model
          description: The model's id, or `draft` before the first training
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Present while the weights are absent
        frames:
          type: integer
          title: Frames
          description: How many were sent, or the clip holds
        tracks:
          items:
            $ref: '#/components/schemas/Track'
          type: array
          title: Tracks
          description: In order of appearance; empty when no face is seen
      type: object
      required:
      - model
      - frames
      - tracks
      title: SequenceIdentification
    Subject:
      properties:
        name:
          type: string
          title: Name
          examples:
          - ada
        samples:
          anyOf:
          - type: integer
          - type: 'null'
          title: Samples
          description: Null in a read-only gallery
      type: object
      required:
      - name
      - samples
      title: Subject
    SubjectList:
      properties:
        subjects:
          items:
            $ref: '#/components/schemas/Subject'
          type: array
          title: Subjects
        total:
          type: integer
          title: Total
      type: object
      required:
      - subjects
      - total
      title: SubjectList
    Suspect:
      properties:
        subject:
          type: string
          title: Subject
        sample:
          anyOf:
          - type: string
          - type: 'null'
          title: Sample
          description: The sample's id; null in an imported model
        looks_like:
          anyOf:
          - type: string
          - type: 'null'
          title: Looks Like
          description: Null when it is like nobody in the gallery
      type: object
      required:
      - subject
      - sample
      - looks_like
      title: Suspect
      description: A sample that seems to show somebody else than its own person.
    Track:
      properties:
        box:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
          description: Null for a vector
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: Null for a stranger
          examples:
          - ada
        confidence:
          type: number
          title: Confidence
          description: 0 to 1; acceptance is decided on it
          examples:
          - 0.99
        threshold:
          type: number
          title: Threshold
          examples:
          - 0.5
        candidates:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Candidates
        quality:
          anyOf:
          - $ref: '#/components/schemas/Quality'
          - type: 'null'
          description: Null for a vector
        occlusion:
          anyOf:
          - type: number
          - type: 'null'
          title: Occlusion
          description: Covered share of the face, if the method can tell
        embedding_weight:
          type: number
          title: Embedding Weight
          description: The deep embedding's share of this decision
        converged:
          type: boolean
          title: Converged
          description: False when an iterative solver stopped at its limit
        transform:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          title: Transform
          description: '2x3: from fractions of the aligned face to pixels of the upright upload'
          examples:
          - - - 88.0
              - -3.1
              - 91.2
            - - 3.1
              - 118.0
              - 70.5
        patches:
          items:
            $ref: '#/components/schemas/Patch'
          type: array
          title: Patches
        first_frame:
          type: integer
          title: First Frame
          description: Frames count from 0
        last_frame:
          type: integer
          title: Last Frame
        best_frame:
          type: integer
          title: Best Frame
        sightings:
          type: integer
          title: Sightings
          description: In how many of the frames looked at it was seen
        start:
          anyOf:
          - type: number
          - type: 'null'
          title: Start
          description: Seconds into the clip; null for separate frames
        end:
          anyOf:
          - type: number
          - type: 'null'
          title: End
      type: object
      required:
      - box
      - subject
      - confidence
      - threshold
      - candidates
      - quality
      - occlusion
      - embedding_weight
      - converged
      - transform
      - patches
      - first_frame
      - last_frame
      - best_frame
      - sightings
      - start
      - end
      title: Track
      description: One appearance. `box`, `transform`, `occlusion` and `patches` are its best frame's.
    TrainRequest:
      properties:
        method:
          anyOf:
          - type: string
          - type: 'null'
          title: Method
          description: By default ensemble, or mct for vectors
          examples:
          - ensemble
        params:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Params
          examples:
          - fpir: 0.001
      additionalProperties: false
      type: object
      title: TrainRequest
    Verification:
      properties:
        model:
          type: string
          title: Model
          description: The model's id, or `draft` before the first training
        notice:
          anyOf:
          - type: string
          - type: 'null'
          title: Notice
          description: Present while the weights are absent
        subject:
          type: string
          title: Subject
          examples:
          - ada
        verified:
          type: boolean
          title: Verified
        confidence:
          type: number
          title: Confidence
        threshold:
          type: number
          title: Threshold
        box:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
          description: 'The face that was compared: the largest'
        quality:
          anyOf:
          - $ref: '#/components/schemas/Quality'
          - type: 'null'
          description: That face's; null for a vector
      type: object
      required:
      - model
      - subject
      - verified
      - confidence
      - threshold
      - box
      - quality
      title: Verification
    Problem:
      additionalProperties: true
      description: RFC 9457 problem details. Some add facts, such as `file` and `boxes` at enrolment.
      properties:
        code:
          description: Stable, for programs
          examples:
          - no_face
          title: Code
          type: string
        detail:
          description: The cause and the cure
          title: Detail
          type: string
        type:
          default: about:blank
          title: Type
          type: string
        title:
          examples:
          - Unprocessable Entity
          title: Title
          type: string
        status:
          examples:
          - 422
          title: Status
          type: integer
      required:
      - code
      - detail
      - title
      - status
      title: Problem
      type: object
  securitySchemes:
    key:
      type: http
      scheme: bearer
