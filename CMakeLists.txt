cmake_minimum_required(VERSION 3.25)
project(spvkiln VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A SPIR-V optimizer and legalizer")

option(SPVKILN_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(SPVKILN_VULKAN "Build the runner and the layer where Vulkan is found" ${PROJECT_IS_TOP_LEVEL})
option(SPVKILN_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(SPVKILN_LTO "Optimize across files when linking" OFF)
set(SPVKILN_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined; turns assertions on")
set(SPVKILN_TOOLS_PREFIX "" CACHE PATH "Where to look first for SPIRV-Tools")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Core.cmake)

if(Vulkan_FOUND AND EXISTS ${PROJECT_SOURCE_DIR}/vk_runner/CMakeLists.txt)
  add_subdirectory(vk_runner)
endif()
if(SPVKILN_TESTS)
  enable_language(CXX)
  enable_testing()
  add_subdirectory(test_spv)
endif()
