# shellcheck shell=bash
# Starts the weir command, for the launchers of a checkout and of the archive. They set:
#   JAVA_HOME
#   launcher         their own real path
#   root             the folder that holds plugins/
#   jars             Weir's class path, as an array. The AOT cache takes classes from jars only.
#   cache_directory  where the AOT cache is kept

# Java takes the encoding of file names, arguments and variables from the locale. That is ASCII if
# none is set or it is not installed, as in containers; then `locale` says so, or complains.
case $(locale charmap 2>&1) in
  '' | ANSI_X3.4-1968 | *ASCII | *[[:space:]]*) { export LC_ALL=C.UTF-8; } 2>/dev/null ;;
esac

# The JVM's flags, in training and in every run.
flags=(
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
  # The JVM's own warnings would go to standard output, and a cache that does not fit is no news.
  -Xlog:disable '-Xlog:all=warning,aot*=off,cds*=off:stderr'
  # Cached adapters are machine code for this CPU, and crash an image that runs on another.
  -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching
  # Ten times the defaults. Code that runs for each row gets there at once, and optimising the rest
  # costs more than it saves.
  -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000
  -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000
)
# Unless the user chooses another.
collector=-XX:+UseParallelGC
# With the cache. It also holds the training's method profiles, which mislead the JIT elsewhere.
cache_flags=(-XX:-AOTReplayTraining)

# The run whose classes the cache holds. It starts in an empty folder, and leaves there weir.aot,
# and SQLite's library in native/.
training_run() {
  "$JAVA_HOME/bin/java" "${flags[@]}" "$collector" -XX:AOTCacheOutput=weir.aot \
    -cp "$class_path" dev.weir.cli.AotTraining
}

# Runs a command while no other launcher does. macOS has no flock, but has Perl. Standard input is
# the pipeline's, so the command must not read it.
exclusively() {
  {
    { flock 9 || perl -e 'flock STDIN, 2' <&9; } 2>/dev/null || true
    "$@"
  } 9<"$launcher" </dev/null
}

# Sets class_path, and what tells a cache that fits: fingerprint and newest_jar.
describe_jars() {
  local jar IFS=:
  class_path="${jars[*]}"
  fingerprint="$JAVA_HOME $(<"$JAVA_HOME/release") ${flags[*]} $collector $class_path"
  newest_jar=${jars[0]}
  for jar in "${jars[@]}"; do
    [[ ! $jar -nt $newest_jar ]] || newest_jar=$jar
  done
}

# is_trained DIRECTORY
# The mark has the time of the newest jar, since jars from an archive can be older than the last ones.
is_trained() {
  local mark=$1/weir.aot.trained
  [[ -f $mark && $(<"$mark") == "$fingerprint" && ! $mark -nt $newest_jar && ! $mark -ot $newest_jar ]]
}

# The mark is written even if training fails, so that a machine on which it cannot work does not
# try at every start.
train() (
  is_trained "$cache_directory" && exit
  mkdir -p "$cache_directory" && cd "$cache_directory" && rm -rf weir.aot native || exit
  work=$(mktemp -d "$PWD/training.XXXXXX") || exit
  trap 'rm -rf "$work"' EXIT
  unset "${!WEIR_@}" JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS
  (cd "$work" && training_run) && mv "$work/native" "$work/weir.aot" .
  echo "$fingerprint" >weir.aot.trained
  touch -r "$newest_jar" weir.aot.trained
)

# They come last: the cache still fits, and no library of theirs replaces one of Weir's.
add_plugins() {
  local jar
  if [[ -n ${WEIR_PLUGINS:-} && ! -d $WEIR_PLUGINS ]]; then
    printf '%s\n' 'ERROR core.configuration.invalid: A setting is not valid' \
      '  setting: WEIR_PLUGINS' '  reason: there is no such folder' >&2
    exit 78
  fi
  for jar in "${WEIR_PLUGINS:-$root/plugins}"/*.jar; do
    [[ ! -f $jar ]] || class_path+=:$jar
  done
}

# launch ARGUMENT...
# Replaces this shell with the JVM. Call describe_jars first.
launch() {
  is_trained "$cache_directory" || exclusively train >/dev/null 2>&1 || true
  add_plugins

  # The JVM refuses to start with two collectors, or with two ways of sharing classes.
  local chosen="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}"
  local collectors='-XX:\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC'
  local sharing='-Xshare|-XX:(AOT|Shared|ArchiveClasses|DumpLoaded)'
  local cache=$cache_directory/weir.aot
  [[ $chosen =~ $collectors ]] || flags+=("$collector")
  [[ $chosen =~ $sharing || ! -f $cache ]] || flags+=("-XX:AOTCache=$cache" "${cache_flags[@]}")
  [[ $chosen == *org.sqlite.lib* || ! -f $cache ]] || flags+=("-Dorg.sqlite.lib.path=$cache_directory/native")
  # Java cannot tell whether standard error is a terminal.
  [[ ! -t 2 || ${TERM:-dumb} == dumb ]] || flags+=(-Dweir.terminal=true)

  set -f
  # shellcheck disable=SC2086
  exec "$JAVA_HOME/bin/java" "${flags[@]}" ${JAVA_OPTS:-} -cp "$class_path" dev.weir.cli.Weir "$@"
}
