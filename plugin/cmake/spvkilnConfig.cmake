# find_package(spvkiln) gives the libraries spvkiln::spvkiln (shared) and spvkiln::static, the
# program spvkiln::command, and the function spvkiln_add_shaders.

include(${CMAKE_CURRENT_LIST_DIR}/spvkilnTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/spvkilnAddShaders.cmake)
