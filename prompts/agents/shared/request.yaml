type: object
properties:
  message: {type: string, pattern: '\S', description: The task.}
required: [message]
