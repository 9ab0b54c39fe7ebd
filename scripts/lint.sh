#!/usr/bin/env bash
# Checks the format, lint and types of all the code. With --fix, formats it instead.
source "$(dirname "$0")/tools.sh"

tracked() { git ls-files --cached --others --exclude-standard "$@"; }

node scripts/setup.js
need clang-format
checkers=$(conda_prefix lint ruff shellcheck python=3.12)/bin

if [[ ${1:-} == --fix ]]; then
  tracked '*.cc' '*.h' | xargs clang-format -i
  npx prettier --write --log-level warn .
  "$checkers/ruff" format --quiet
  exit
fi

tracked '*.cc' '*.h' | xargs clang-format --dry-run --Werror
npx prettier --check --log-level warn .
npx eslint --max-warnings 0
npx tsc
"$checkers/ruff" format --check
"$checkers/ruff" check
# From the Python that has NumPy and PyTorch, whose types it needs.
tracked '*.py' '*.pyi' ':!tests' | xargs "$(python_prefix)/bin/mypy"
tracked '*.sh' .ci/run | xargs "$checkers/shellcheck" --shell bash --external-sources --source-path scripts
