# The archive's scripts/launch.sh. Sourced by the commands in bin, which set $home to the unpacked folder.

# ensure_jar MODULE NAME: sets $jar.
ensure_jar() {
  jar="$home/lib/$2.jar"
}

# JAVA_HOME is not asked: it belongs to the programs under test, and may name a Java that is too old.
java="${LOCKSTEP_JAVA_HOME:-$home/runtime}/bin/java"
if [ ! -x "$java" ]; then
  echo "${0##*/}: there is no $java${LOCKSTEP_JAVA_HOME:+; check LOCKSTEP_JAVA_HOME}" >&2
  exit 2
fi
