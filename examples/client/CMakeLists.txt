# A project that uses spvkiln: an installed one, or with -DSPVKILN_GIT=URL one that it fetches.
cmake_minimum_required(VERSION 3.25)
project(spvkiln_client C CXX)

if(SPVKILN_GIT)
  include(FetchContent)
  FetchContent_Declare(spvkiln GIT_REPOSITORY ${SPVKILN_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(spvkiln)
else()
  find_package(spvkiln REQUIRED)
endif()

add_executable(optimize-c optimize.c)
target_link_libraries(optimize-c PRIVATE spvkiln::static)

add_executable(optimize-cpp optimize.cpp)
target_link_libraries(optimize-cpp PRIVATE spvkiln::spvkiln)

if(TARGET spvkiln::spirv-tools-opt) # it needs SPIRV-Tools
  add_executable(optimize-stand-in stand_in.cpp)
  target_link_libraries(optimize-stand-in PRIVATE spvkiln::spirv-tools-opt)
endif()

spvkiln_add_shaders(shaders SOURCES ../glsl/pbr.frag ../hlsl/gemm.comp.hlsl FLAGS -O --strip-debug)
