#!/bin/sh
# Installs a released Gatepost for this user, on Linux or macOS, after verifying its checksum.
#   GATEPOST_BASE_URL     where the release's files are; the copy of this script in a release knows its own
#   GATEPOST_INSTALL_DIR  the folder to install into (default: ~/.local/bin)
set -eu

# The release workflow fills this in.
release_url=''

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

release_file() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "there is no Gatepost for $(uname -s) here; on Windows, use install.ps1" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "gatepost-$system-x64" ;;
    aarch64 | arm64) echo "gatepost-$system-arm64" ;;
    *) fail "there is no Gatepost for $(uname -m)" ;;
  esac
}

download() {
  curl --fail --silent --show-error --location --proto-redir '=https' --output "$staging/$1" "$base/$1" ||
    fail "cannot download $base/$1"
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

main() {
  base=${GATEPOST_BASE_URL:-$release_url}
  base=${base%/}
  [ -n "$base" ] || fail "this copy belongs to no release; set GATEPOST_BASE_URL to the address of a release's files"
  name=$(release_file)
  folder=${GATEPOST_INSTALL_DIR:-$HOME/.local/bin}
  [ ! -d "$folder/gatepost" ] || fail "$folder/gatepost is a folder"

  # Beside the target, so that the last step is a rename: hook calls under way keep the old file.
  { mkdir -p "$folder" && staging=$(mktemp -d "$folder/.gatepost-XXXXXX"); } ||
    fail "cannot write to $folder; name another folder in GATEPOST_INSTALL_DIR"
  trap 'rm -rf "$staging"' EXIT
  trap 'exit 1' HUP INT TERM

  download SHA256SUMS
  wanted=$(awk -v name="$name" '$2 == name { print $1 }' "$staging/SHA256SUMS")
  [ -n "$wanted" ] || fail "SHA256SUMS does not list $name"
  download "$name"
  [ "$(checksum "$staging/$name")" = "$wanted" ] || fail "the checksum of $name does not match; nothing was installed"

  chmod 755 "$staging/$name"
  mv -f "$staging/$name" "$folder/gatepost"
  printf 'Installed %s\n' "$folder/gatepost"
  case :$PATH: in
    *:"$folder":* | *:"$folder"/:*) ;;
    *) printf '%s is not on PATH. Add it in your shell'\''s profile.\n' "$folder" ;;
  esac
  echo 'Next, in your project: gatepost init'
}

# Last, so that a download of this script that was cut short runs nothing.
main
