# The evaluators are tested against the device, and the rules against the evaluators.

spvkiln_add_test(fold)
if(TARGET spvkiln_runner)
  target_link_libraries(test-fold PRIVATE spvkiln_runner)
  set_property(SOURCE evaluate_test.cpp PROPERTY COMPILE_DEFINITIONS SPVKILN_HAS_RUNNER)
endif()
