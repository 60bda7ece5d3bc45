#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image in which submissions are graded.
set -euo pipefail
umask 022

here=$(cd "$(dirname "$0")" && pwd)
root=${AUTOGRADER_ROOT:-${here%/source}}
[ -d "$root/source" ] || root=/autograder
cd "$root/source"

if ! python3 -m venv "$root/venv" >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv
    python3 -m venv --clear "$root/venv"
fi
python=$root/venv/bin/python

# The default build of torch brings gigabytes of GPU libraries, so it is the last resort.
if [ -s requirements-torch.txt ]; then
    "$python" -m pip install --no-cache-dir --retries 2 -r requirements-torch.txt \
        --index-url https://download.pytorch.org/whl/cpu --no-deps ||
        echo "The CPU build of torch could not be fetched. Trying the default index."
fi
"$python" -m pip install --no-cache-dir -r requirements.txt -r requirements-torch.txt

# Fail now, where staff will see it, and not on a student's submission.
"$python" -m autograder.lms.gradescope.run_in_container "$root" --rehearse
