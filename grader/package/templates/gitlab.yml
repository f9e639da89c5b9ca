{% from "apt.sh" import apt with context %}
# Written by `grader package gitlab`. Whoever can push here can change it, so its score is advisory.
hanoi:
  image: python:3.12-slim-bookworm
  timeout: << minutes >> minutes
  variables:
    DEBIAN_FRONTEND: noninteractive
    GRADER_USER: nobody  # which keeps student code from this job's token
  # With -I, Python imports nothing from the student's checkout.
  script:
    - |
      << apt(packages) | trim | indent(6) >>
    - |
      tools=$(mktemp -d)
      python3 -I -m venv "$tools"
      "$tools/bin/pip" install --quiet << (git_url or home ~ wheel) | sh >>
    - |
      "$tools/bin/grader" check << submission | sh >> -e << (home ~ exercise) | sh >> \
        --lang << lang >> --html feedback.html --junit junit.xml
  artifacts:
    when: always
    expose_as: Feedback
    paths: [feedback.html]
    reports:
      junit: junit.xml
