# Each folder here that holds C++ sources is one GoogleTest program, test-FOLDER, made of its C++
# tests and its C shims. A folder with a CMakeLists.txt describes itself.

find_package(GTest REQUIRED)
add_custom_target(tests)

function(spvkiln_add_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}/*.c
       ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}/*.cpp)
  add_executable(test-${name} ${sources})
  target_link_libraries(test-${name} PRIVATE ${ARGN} spvkiln_core GTest::gtest_main)
  add_test(NAME ${name} COMMAND test-${name})
  add_dependencies(tests test-${name})
endfunction()

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE test_folders)
list(REMOVE_DUPLICATES test_folders)
foreach(folder IN LISTS test_folders)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  else()
    spvkiln_add_test(${folder})
  endif()
endforeach()
