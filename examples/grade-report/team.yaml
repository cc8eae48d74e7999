type: team
name: grade-report
description: Averages each student's scores and finds their weakest subject, then sums up the class. Needs no model.
default_input: {pass_mark: 60}
input_schema:
  type: object
  properties:
    students: {type: array}
    pass_mark: {type: number}
  required: [students]
include_all_steps_output: true
skills:
  - type: team
    name: each-student
    iterate_on: students
    concurrency: 8
    mode: parallel
    skills:
      - type: transform
        name: average
        jsonata: '{"number": number, "average": $round($average(scores.*), 1)}'
      - weakest.py
  - type: transform
    name: class
    reads: [students, pass_mark]
    jsonata: '{"needs_help": [students[average < $$.pass_mark].number]}'
