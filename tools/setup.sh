#!/usr/bin/env bash
# Installs everything, with the Python packages in .venv, and runs the demo. Arguments go to `voice-director demo`.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/environment.sh

make_environment
install_system_packages "${BLENDER_PACKAGES[@]}"
install_project ".[vision]"
"$VENV/bin/voice-director" demo "$@"
echo "To use the voice-director command, run: source $VENV/bin/activate"
