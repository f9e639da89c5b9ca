{% from "apt.sh" import apt with context %}
#!/usr/bin/env bash
# Written by `grader package gradescope`. The system's own Python is left as it is.
set -euo pipefail
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive

<< apt(packages) >>
python3 -m venv venv
venv/bin/pip install --quiet << (git_url or "./" ~ wheel) | sh >>
venv/bin/grader show << ("./" ~ exercise) | sh >>
