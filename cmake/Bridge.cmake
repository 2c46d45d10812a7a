# The shared module that wraps SPIRV-Tools. Without it, binaries and hex lists still work.

set(bridge_name spvkiln-spirv-tools)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
if(NOT EMSCRIPTEN)
  set(bridge_file ${CMAKE_SHARED_MODULE_PREFIX}${bridge_name}${CMAKE_SHARED_MODULE_SUFFIX})
  set(bridge_definitions SPVKILN_BRIDGE_FILE="${bridge_file}" SPVKILN_BIN_TO_LIB="${bin_to_lib}")
endif()

if(NOT SPVKILN_TOOLS_INCLUDE OR NOT SPVKILN_TOOLS_LIBRARY)
  message(STATUS "spvkiln: no SPIRV-Tools, so no assembly text and no --validate")
  return()
endif()

enable_language(CXX)
add_library(spvkiln_bridge MODULE validate/bridge/bridge.cpp)
set_target_properties(spvkiln_bridge PROPERTIES OUTPUT_NAME ${bridge_name})
target_include_directories(spvkiln_bridge SYSTEM PRIVATE ${SPVKILN_TOOLS_INCLUDE})
target_link_libraries(spvkiln_bridge PRIVATE ${SPVKILN_TOOLS_LIBRARY})
if(is_elf) # where C++'s templates, and a static SPIRV-Tools, would be exported too
  target_link_options(spvkiln_bridge PRIVATE
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()
