# test-compat is itself a client of the stand-in, and runs the installed compilers on it.

if(NOT TARGET spvkiln::spirv-tools-opt)
  return()
endif()
find_program(SPVKILN_GLSLC glslc HINTS ${PROJECT_SOURCE_DIR}/.deps/compilers ENV VULKAN_SDK
             PATH_SUFFIXES bin)

spvkiln_add_test(compat spvkiln_compat ${SPVKILN_TOOLS_CXX_LIBRARY})
add_dependencies(test-compat spvkiln_compat_static)
# Before the folder of SPIRV-Tools, which has a library of the same name.
set_property(TARGET test-compat PROPERTY BUILD_RPATH ${PROJECT_BINARY_DIR}/compat ${CMAKE_BUILD_RPATH})
target_include_directories(test-compat SYSTEM PRIVATE ${SPVKILN_TOOLS_INCLUDE})
target_compile_definitions(
  test-compat PRIVATE $<TARGET_PROPERTY:spvkiln_compat_objects,INTERFACE_COMPILE_DEFINITIONS>
  SPVKILN_GLSLANG="${SPVKILN_GLSLANG}" SPVKILN_GLSLC="${SPVKILN_GLSLC}"
  SPVKILN_PEER="${SPVKILN_SPIRV_OPT}" SPVKILN_PEER_LIBRARY="${SPVKILN_TOOLS_OPT_LIBRARY}"
  SPVKILN_TOOLS_INCLUDE="${SPVKILN_TOOLS_INCLUDE}" SPVKILN_SANITIZE="${SPVKILN_SANITIZE}")
target_sources(test-compat PRIVATE ../harness/case_file.cpp ../harness/device.cpp
                                   ../harness/pattern.cpp ../../plugin/compat/liveness.cpp)
if(TARGET spvkiln_runner)
  target_link_libraries(test-compat PRIVATE spvkiln_runner)
  set_property(SOURCE ../harness/device.cpp PROPERTY COMPILE_DEFINITIONS SPVKILN_HAS_RUNNER)
endif()

# The same client as an outside project would link it.
add_executable(spvkiln-static-client ${PROJECT_SOURCE_DIR}/examples/client/stand_in.cpp)
target_link_libraries(spvkiln-static-client PRIVATE spvkiln::spirv-tools-opt)
add_dependencies(test-compat spvkiln-static-client)
