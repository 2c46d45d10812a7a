# Each folder here that holds C++ sources is one GoogleTest program, test-FOLDER, made of its C++
# tests and its C shims. A folder with a CMakeLists.txt describes itself.

find_package(GTest REQUIRED)
find_program(SPVKILN_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR HINTS ENV VULKAN_SDK
             PATH_SUFFIXES bin REQUIRED)
foreach(tool IN ITEMS as dis opt val)
  string(TOUPPER SPVKILN_SPIRV_${tool} variable)
  find_program(${variable} spirv-${tool} HINTS ${SPVKILN_TOOLS_INCLUDE}/../bin NO_CMAKE_PATH REQUIRED)
endforeach()

# The tests load the bridge, so they must start with the libstdc++ that it needs.
cmake_path(GET SPVKILN_TOOLS_LIBRARY PARENT_PATH tools_library_dir)
list(APPEND CMAKE_BUILD_RPATH ${tools_library_dir})

add_custom_target(tests)

# spvkiln_add_test(NAME LIBRARY...), from the folder itself or from here.
function(spvkiln_add_test name)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR})
  if(folder STREQUAL CMAKE_CURRENT_FUNCTION_LIST_DIR)
    string(APPEND folder /${name})
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp)
  add_executable(test-${name} ${sources})
  target_link_libraries(test-${name} PRIVATE ${ARGN} spvkiln_test_support GTest::gtest_main)
  add_dependencies(test-${name} spvkiln)
  # In parts, so that a long program can use several cores.
  foreach(part RANGE 3)
    add_test(NAME ${name}-${part} COMMAND test-${name} --gtest_brief=1
             --gtest_output=xml:${PROJECT_BINARY_DIR}/results/${name}-${part}.xml)
    set_tests_properties(${name}-${part} PROPERTIES TIMEOUT 1200
                         ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${part}")
  endforeach()
  add_dependencies(tests test-${name})
endfunction()

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp
     */CMakeLists.txt)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE test_folders)
list(REMOVE_DUPLICATES test_folders)
foreach(folder IN LISTS test_folders)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  else()
    spvkiln_add_test(${folder})
  endif()
endforeach()
