# test-runner uses spvkiln-run as a user would.

if(TARGET spvkiln-run)
  spvkiln_add_test(runner)
  add_dependencies(test-runner spvkiln-run)
  find_package(PNG REQUIRED)
  target_include_directories(test-runner SYSTEM PRIVATE ${PNG_PNG_INCLUDE_DIR})
  target_link_libraries(test-runner PRIVATE ${PNG_LIBRARY})
endif()
