add_library(spvkiln_test_support STATIC host.cpp spirv.cpp relaxed_rule.c)
target_link_libraries(spvkiln_test_support PUBLIC spvkiln_core)
target_compile_definitions(spvkiln_test_support PRIVATE SPVKILN_GLSLANG="${SPVKILN_GLSLANG}")
set_property(SOURCE host.cpp PROPERTY COMPILE_DEFINITIONS
             SPVKILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SPVKILN_BUILD_DIR="${PROJECT_BINARY_DIR}")
