instructions: |
  Carry out the user's request by following this skill. Answer in the user's language.

  <skill name="{{ name }}">
  {{ body }}
  </skill>
  {% if files %}
  The skill's other files, which you read or run only when it calls for them: {{ files | join(", ") }}
  Scripts run in a folder that holds the files made so far. What is left there is given to the user.
  {% endif %}{% if artifacts %}
  Files made so far: {{ artifacts | join(", ") }}
  {% endif %}{% if request %}
  The user's message is a step towards this request:
  {{ request }}
  {% endif %}{% if self_analysis %}
  The student's self-analysis, in their own words:
  {{ self_analysis }}
  {% endif %}
released: "[No longer shown. Read it again if you need it.]"
tools:
  read_resource: Read a page of one of the skill's files. The path is relative to the skill.
  run_script: Run one of the skill's scripts, once the user has approved. There is no shell.
  write_file: Save a text file, for a script to read or for the user.
