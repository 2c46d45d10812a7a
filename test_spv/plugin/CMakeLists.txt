spvkiln_add_test(plugin)
add_dependencies(test-plugin spvkiln_shared spvkiln_static)
target_compile_definitions(test-plugin PRIVATE SPVKILN_PEER="${SPVKILN_SPIRV_OPT}"
                           SPVKILN_GLSLANG="${SPVKILN_GLSLANG}" SPVKILN_CMAKE="${CMAKE_COMMAND}")
if(TARGET spvkiln-run)
  add_dependencies(test-plugin spvkiln-run)
endif()
