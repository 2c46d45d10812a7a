# shellcheck shell=bash
# Sourced by scripts that test: they run on lavapipe unless VK_DRIVER_FILES names another driver.

# shellcheck source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/../../.deps/env.sh"
if [[ -n ${lavapipe:-} ]]; then
    export VK_DRIVER_FILES=${VK_DRIVER_FILES:-$lavapipe}
fi
export NODEVICE_SELECT=1
# Test shaders run once, so LLVM's optimizer in lavapipe would cost far more than it saves.
export GALLIVM_PERF=${GALLIVM_PERF-nopt}

# For a build with sanitizers: the driver leaks, and a leak's library must stay loaded to be named.
LSAN_OPTIONS=print_suppressions=0:suppressions=$(realpath "$(dirname "${BASH_SOURCE[0]}")/driver-leaks.txt")
export LSAN_OPTIONS VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
