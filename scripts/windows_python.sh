#!/usr/bin/env bash
# Sets up a Windows Python under Wine, with this checkout installed in it. `make windows` uses it.
#
#   scripts/windows_python.sh FOLDER       then: FOLDER/python -m pytest
#
# Needs micromamba, uv, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
folder=$(realpath --canonicalize-missing "$1")
packages=$folder/cpython/Lib/site-packages

for program in micromamba uv wine x86_64-w64-mingw32-ld; do
  command -v "$program" >/dev/null || { echo "$0 needs $program" >&2; exit 2; }
done
mkdir -p "$folder"
cd "$folder"

# Wine must offer no installer of Mono or Gecko, open no debugger and add nothing to the desktop.
# NumPy needs the C library that comes with Python, and not Wine's.
cat >settings <<END
export WINEPREFIX='$folder/wine' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d;ucrtbase=n,b'
export WINEPATH='Z:$folder/cpython;Z:$folder/cpython/Library/bin'
END
# shellcheck source=/dev/null
. ./settings

if [ ! -d cpython ]; then
  micromamba create --yes --quiet --root-prefix mamba --prefix "$folder/cpython" \
    --platform win-64 --channel conda-forge python=3.12
fi
BREVI_COMPILE=0 uv pip install --quiet --target "$packages" --python-platform windows \
  --python-version 3.12 --editable "${checkout}[all,dev]"
sed --in-place 's|^/|Z:/|' "$packages"/*brevi*.pth

wine winecfg -v win10 2>/dev/null

# Wine 8 lacks three things. Python does without WMI and CopyFile2 if it does not find them.
rm -f cpython/DLLs/_wmi.pyd
echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' >"$packages/wine.pth"
# Extensions in Rust need ProcessPrng, so a library without code forwards it to RtlGenRandom.
echo 'EXPORTS ProcessPrng = advapi32.SystemFunction036' >random.def
x86_64-w64-mingw32-as -o empty.o /dev/null
x86_64-w64-mingw32-ld --shared --entry 0 -o cpython/bcryptprimitives.dll empty.o random.def
# Dask sets its clock by Windows's coarse ticks, and would wait for ever for one of Wine's.
sed --in-place 's/^if WINDOWS/if False/' "$packages/distributed/metrics.py"

# Under Wine, Python starts only if its three streams are pipes.
cat >python <<END
#!/usr/bin/env bash
set -o pipefail
. '$folder/settings'
: | wine '$folder/cpython/python.exe' "\$@" 2>&1 | cat
END
chmod +x python
