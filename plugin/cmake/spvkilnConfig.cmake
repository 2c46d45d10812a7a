# find_package(spvkiln) gives the libraries spvkiln::spvkiln (shared) and spvkiln::static, the
# program spvkiln::command, the function spvkiln_add_shaders, and spvkiln::spirv-tools-opt.

include(${CMAKE_CURRENT_LIST_DIR}/spvkilnTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/spvkilnAddShaders.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/spvkilnStandIn.cmake)
