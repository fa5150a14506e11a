#!/bin/sh
# Runs a command with the libraries beside this file laid over the host's, for that command alone.
# They need their own C library, and find their data at fixed paths, so a search path would not do.
[ "$(id -u)" = 0 ] || as_root=--map-root-user
# The layer's path is relative, because a mount's options cannot hold every name of a folder.
exec unshare $as_root --mount sh -c '
    (cd "$0" && mount -t overlay -o ro,lowerdir=usr/lib:/usr/lib overlay /usr/lib) && exec "$@"
' "$(dirname "$0")" "$@"
