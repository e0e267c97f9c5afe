# Adds one to a counter under flock(1). With "tidy", removes the lock file on the way out.
exec 9>>"$LOCKSTEP_ROOT/lock"
flock 9
read -r count <"$LOCKSTEP_ROOT/count"
echo $((count + 1)) >"$LOCKSTEP_ROOT/count"
if [ "$1" = tidy ]; then
  rm -f "$LOCKSTEP_ROOT/lock"
fi
