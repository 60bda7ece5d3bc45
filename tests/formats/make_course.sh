#!/usr/bin/env bash
# Makes format_N.tar.xz with the `autograder` on PATH: the made-up class of the demo, after some
# events of a term. Run it once for each stored format, with the commit that released that format.
set -euo pipefail
out=$PWD/format_$1.tar.xz
cd "$(mktemp -d)"
autograder demo course
cd course

autograder deadline --penalty 10
autograder deadline regularisation --due "$(date -d '30 hours ago' '+%F %H:%M')"
autograder extend regularisation ada --days 3
autograder override losses predict --student max --points 1.5 --reason 'Agreed on appeal'
autograder waive sgd minibatches --all --reason 'The stub had a misprint'

# A Canvas student hands in twice.
mkdir ../first ../second
cp submitted/kit/losses/losses.ipynb ../first/newcomernia_4101_900001_losses.ipynb
cp submitted/eli/losses/losses.ipynb ../second/newcomernia_LATE_4101_900002_losses.ipynb
for download in first second; do
    autograder collect losses ../$download
    autograder grade losses
done

# A Moodle student is late, and a roster gives the Canvas student's login.
mkdir -p '../moodle/Omar Other_77_assignsubmission_file'
cp submitted/kit/regularisation/regularisation.ipynb ../moodle/Omar*/
printf 'Identifier,Full name,Email,Maximum Grade,Submitted at\nParticipant 77,Omar Other,%s,24,%s\n' \
    omar@example.edu "$(date '+%F %H:%M')" >../worksheet.csv
autograder collect regularisation ../moodle --sheet ../worksheet.csv
autograder grade regularisation
printf 'Login,Canvas ID,Student ID\nnia,4101,0042\n' >../roster.csv
autograder roster ../roster.csv

# A marked answer changes, a waiver sets marks aside, and staff correct a download.
sed -i 's/I think it comes down/It surely comes down/' submitted/gus/losses/losses.ipynb
autograder waive losses why_log_loss --all --reason 'Not taught yet'
cp submitted/cleo/losses/losses.ipynb submitted/newcomernia-4101/losses/
autograder grade losses

autograder export --partial --out ../grades.csv
autograder export losses --out ../losses.csv
# What is left out is written again by `release` and `feedback`, or is a cache.
tar --create --sort=name --owner=0 --group=0 --directory=.. --exclude=course/made-up-students \
    --exclude=course/{feedback,handouts,uploads,.autograder/{cases,kit}} --exclude=recorded.zip \
    course grades.csv losses.csv second |
    xz -9 >"$out"
