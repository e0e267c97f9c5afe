# A repository with one file staged. The file is old, or git would read it again whenever the clock made it unsure.
set -e
sh git.sh init --quiet --template=
echo hello >"$LOCKSTEP_ROOT/file"
touch -t 202001010000 "$LOCKSTEP_ROOT/file"
sh git.sh add file
