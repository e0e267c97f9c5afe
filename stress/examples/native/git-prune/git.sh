# Runs git in the watched directory, with no settings but these, so that every run makes the same objects.
cd "$LOCKSTEP_ROOT" || exit
exec env -i PATH="$PATH" HOME="$LOCKSTEP_OUT" GIT_CONFIG_NOSYSTEM=1 GIT_CEILING_DIRECTORIES="${LOCKSTEP_ROOT%/*}" \
  GIT_AUTHOR_DATE=2020-01-01T00:00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00:00Z \
  git -c user.name=Example -c user.email=example@example.invalid -c init.defaultBranch=main \
  -c gc.auto=0 -c maintenance.auto=false "$@"
