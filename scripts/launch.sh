# Sourced by the command scripts, which set $home to the checkout.

# ensure_jar MODULE NAME: sets $jar, and builds it if it is missing or older than a source file.
ensure_jar() {
  jar="$home/$1/target/$2.jar"
  if [ -f "$jar" ] &&
    [ -z "$(find "$home/pom.xml" "$home/$1/pom.xml" "$home/$1/src/main" \
      "$home/common/pom.xml" "$home/common/src/main" "$home/report/pom.xml" "$home/report/src/main" \
      -newer "$jar" 2>/dev/null)" ]; then
    return
  fi
  echo "$2: building $1/target/$2.jar" >&2
  if ! log=$(cd "$home" && mvn -B -q -Dquick -Dmaven.test.skip -pl "$1" -am package 2>&1 </dev/null); then
    printf '%s\n%s: the build failed\n' "$log" "$2" >&2
    exit 2
  fi
  touch "$jar"
}

java="${JAVA_HOME:+$JAVA_HOME/bin/}java"
