# test-cases runs every file under ../cases.

spvkiln_add_test(cases)
target_compile_definitions(test-cases PRIVATE SPVKILN_PEER="${SPVKILN_SPIRV_OPT}")
if(TARGET spvkiln_runner)
  target_link_libraries(test-cases PRIVATE spvkiln_runner)
  set_property(SOURCE device.cpp PROPERTY COMPILE_DEFINITIONS SPVKILN_HAS_RUNNER)
endif()
