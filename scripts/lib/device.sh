# shellcheck shell=bash
# Sourced by scripts that test: they run on lavapipe unless VK_DRIVER_FILES names another driver.

# shellcheck source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/../../.deps/env.sh"
if [[ -n ${lavapipe:-} ]]; then
    export VK_DRIVER_FILES=${VK_DRIVER_FILES:-$lavapipe}
fi
export NODEVICE_SELECT=1
