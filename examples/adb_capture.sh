#!/bin/sh
# Summarise what an Android device shows now. Needs adb and curl.
#
#     examples/adb_capture.sh [http://127.0.0.1:8000]
set -eu
url=${1:-http://127.0.0.1:8000}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

adb exec-out screencap -p >"$folder/screen.png"
# The dump fails while a screen animates. The service then answers from the picture, with a warning.
adb exec-out uiautomator dump /dev/tty >"$folder/screen.xml" || true

# The key goes in through stdin, so that it does not show in the list of processes.
printf '%s' "${SCREENTELL_API_KEY:+Authorization: Bearer $SCREENTELL_API_KEY}" |
    curl --silent --show-error --fail-with-body --retry 3 --header @- \
        --form "screenshot=@$folder/screen.png" --form "hierarchy=@$folder/screen.xml" "$url/v1/summaries"
echo
