type: team
name: translate
description: Translates a school notice into English, and tries again until every number in it has been carried over.
skills:
  - type: ai
    name: translator
    input_key: message
    output_key: translation
    instructions: |
      Translate this school notice into plain English for parents. Write numbers as digits, and reply with the translation alone.
      {% if missing %}
      Your last attempt left out these numbers: {{ missing | join(", ") }}. It was:
      {{ translation }}
      {% endif %}
reflection:
  reviewer: numbers.js
  is_approved: complete
  max_iterations: 3
