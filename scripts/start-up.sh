# Sourced by the commands for which starting Java is much of a small job.

# ensure_cache: sets $cache to a folder beside the jar with parsed classes and JNA's library, and fills it by the
# caller's function `rehearse`, which passes its arguments to Java. Without them, or with another JDK's, a command
# only starts more slowly.
ensure_cache() {
  cache="${jar%.jar}-start-up"
  { [ -f "$cache/ready" ] && [ "$cache/ready" -nt "$jar" ]; } || fill_cache >/dev/null 2>&1 </dev/null
}

fill_cache() (
  mkdir -p "$cache" && scratch=$(mktemp -d "$cache/new.XXXXXX") && cd "$scratch" || exit
  native=com/sun/jna/$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/_/-/; s/arm64/aarch64/')
  "${java%java}jar" xf "$jar" "$native" && mv "$native"/* "$cache"
  (rehearse -XX:ArchiveClassesAtExit=classes.jsa)
  mv classes.jsa "$cache"
  touch "$cache/ready"
  rm -rf "$scratch"
)
