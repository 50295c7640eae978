# Installs a released Gatepost for this user, on Windows, after verifying its checksum.
# Tested with PowerShell 7 on Linux; unverified on Windows itself.
#   GATEPOST_BASE_URL     where the release's files are; the copy of this script in a release knows its own
#   GATEPOST_INSTALL_DIR  the folder to install into (default: ~\.local\bin)

# A block of its own keeps these variables out of a session that runs the script through Invoke-Expression.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'

  # The release workflow fills this in.
  $release_url=''

  $base = "$(if ($env:GATEPOST_BASE_URL) { $env:GATEPOST_BASE_URL } else { $release_url })".TrimEnd('/')
  if (-not $base) { throw 'this copy belongs to no release; set GATEPOST_BASE_URL' }
  $machine = if ($env:PROCESSOR_ARCHITECTURE -eq 'ARM64') { 'arm64' } else { 'x64' }
  $name = "gatepost-windows-$machine.exe"
  $folder = if ($env:GATEPOST_INSTALL_DIR) { $env:GATEPOST_INSTALL_DIR } else { Join-Path $HOME '.local/bin' }
  $staging = New-Item -ItemType Directory -Force -Path (Join-Path $folder ".gatepost-$([guid]::NewGuid())")
  $folder = $staging.Parent.FullName
  $target = Join-Path $folder 'gatepost.exe'

  function Get-ReleaseFile($file) {
    $path = Join-Path $staging.FullName $file
    try { Invoke-WebRequest -UseBasicParsing -Uri "$base/$file" -OutFile $path }
    catch { throw "cannot download $base/${file}: $($_.Exception.Message)" }
    $path
  }

  try {
    $line = Get-Content -LiteralPath (Get-ReleaseFile 'SHA256SUMS') | Where-Object { $_.EndsWith("  $name") }
    if (-not $line) { throw "SHA256SUMS does not list $name" }
    $download = Get-ReleaseFile $name
    if ("$((Get-FileHash -Algorithm SHA256 -LiteralPath $download).Hash)  $name" -ne "$line") {
      throw "the checksum of $name does not match; nothing was installed"
    }
    # Windows cannot replace a running program, but can move it aside.
    if (Test-Path -LiteralPath $target) { Move-Item -Force -LiteralPath $target -Destination "$target.old" }
    Move-Item -LiteralPath $download -Destination $target
  } finally {
    Remove-Item -Recurse -Force -LiteralPath $staging.FullName
  }

  "Installed $target"
  if (($env:PATH -split [IO.Path]::PathSeparator) -notcontains $folder) {
    "$folder is not on PATH. Add it to your account's Path variable."
  }
  'Next, in your project: gatepost init'
}
